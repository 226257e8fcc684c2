#pragma once

#include <memory>
#include <set>

#include "api/archivist.hpp"
#include "api/backstage.hpp"
#include "api/link.hpp"
#include "api/playbacks.hpp"
#include "api/recorders.hpp"
#include "api/upload.hpp"

namespace afterimage::api {

/// All that a plugin holds from its hello on. Destroying it keeps its recordings as interrupted,
/// ends its playbacks, and takes back its hides, its staff and its actors.
class Session {
 public:
  /// `game` is one that it has joined, the proxy's, or null. `link` must outlive it.
  Session(Backstage& backstage, const std::shared_ptr<Link>& link, std::shared_ptr<Game> game,
          Game::Member member);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// Any but a hello or a goodbye. Bulk is moved out of it.
  void serve(plugin::Request& request, const Answer& answer);
  void say_goodbye() { recorders_.cancel_all(); }
  /// Keeps its recordings and ends its playbacks, for a program that is stopping.
  void wind_down();

  /// Every 50 ms.
  void tick();

 private:
  void play(plugin::Play& play, const Answer& answer);
  Outcome<> capture(const plugin::Capture& capture, const Answer& answer);
  Outcome<> hide(const plugin::Appoint& hide);
  Outcome<> name_staff(const plugin::Appoint& staff);

  Backstage* backstage_;
  std::shared_ptr<Game> game_;
  Game::Member member_;
  Recorders recorders_;
  Playbacks playbacks_;
  Archivist archivist_;
  Upload upload_;
  std::set<Uuid> hidden_;
  std::set<Uuid> staff_;
};

}  // namespace afterimage::api
