#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>

#include "api/backstage.hpp"
#include "api/link.hpp"

namespace afterimage::api {

/// One plugin's recorders, each journalled into the data folder.
class Recorders {
 public:
  /// `game` is null for a plugin that has no feed.
  Recorders(Backstage& backstage, std::weak_ptr<Link> link, std::shared_ptr<Game> game,
            Game::Member member);

  Outcome<> start(const plugin::Record& record);
  Outcome<> direct(const plugin::Direct& direct);
  void stop(std::uint32_t handle, const Answer& answer);
  void cancel(std::uint32_t handle, const Answer& answer);

  // One of these must be called before it is destroyed.
  void cancel_all();
  void interrupt_all();

 private:
  class Recording;

  Outcome<std::shared_ptr<Recording>> find(std::uint32_t handle) const;

  Backstage* backstage_;
  std::weak_ptr<Link> link_;
  std::shared_ptr<Game> game_;
  Game::Member member_;
  std::map<std::uint32_t, std::shared_ptr<Recording>> recordings_;
};

}  // namespace afterimage::api
