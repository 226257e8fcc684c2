#pragma once

// Servers hide things by not sending them. So what each client was sent is kept, and a capture of a
// player shows no more than that.

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <vector>

#include <afterimage/mark.hpp>

namespace afterimage::minecraft {

/// The same for a mark that two clients were sent, and for that mark out of the black box.
using Fingerprint = std::uint64_t;
Fingerprint fingerprint(const Mark& mark);

/// A copy of what one player's client was sent, which any thread may read.
struct Statement {
  struct Sighting {
    Uuid actor;
    Tick from;
    Tick until;  ///< The first without it.

    friend auto operator<=>(const Sighting&, const Sighting&) = default;
  };

  struct Hearing {
    Fingerprint mark = 0;
    Tick tick;

    friend auto operator<=>(const Hearing&, const Hearing&) = default;
  };

  Uuid player;
  std::vector<Sighting> sightings;
  std::vector<Hearing> hearings;
};

/// What one player's client has been sent lately.
class Sightline {
 public:
  /// What follows is of this tick. It forgets what no black box can still hold.
  void open_tick(Tick tick);
  /// If ticks were skipped, what was of the open tick is of this later one, as it is in the feed.
  void end_tick(Tick tick);

  void gain(const Uuid& actor);
  void lose(const Uuid& actor);
  void hear(const Statement::Hearing& hearing) { heard_.push_back(hearing); }

  bool empty() const { return in_sight_.empty() && past_.empty(); }
  bool has_seen(const Uuid& actor) const;
  Statement statement(const Uuid& player) const;

 private:
  Tick now_;
  /// Since when. One player can have two connections for a moment.
  std::multimap<Uuid, Tick> in_sight_;
  std::deque<Statement::Sighting> past_;
  std::deque<Statement::Hearing> heard_;
  // How many of each there were when this tick opened.
  std::size_t past_before_ = 0;
  std::size_t heard_before_ = 0;
};

/// What a subject was shown. A subject's own statement settles that. At a tick that it lacks, it is
/// what all those who could then see the subject were shown.
class Testimony {
 public:
  Testimony(const Uuid& subject, std::vector<Statement> statements);

  bool saw(const Uuid& actor, Tick tick) const;
  /// True of any mark whose kind is not sent to some and kept from others.
  bool heard(const Mark& mark, Tick tick) const;

 private:
  template <class Test>
  bool all_agree(Tick tick, Test test) const;

  Uuid subject_;
  std::vector<Statement> statements_;  // Each sorted.
};

}  // namespace afterimage::minecraft
