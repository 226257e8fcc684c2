#include "viewing/invitations.hpp"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <utility>

#include <boost/algorithm/string/predicate.hpp>

#include "venue.hpp"

namespace afterimage::viewing {
namespace {

constexpr std::int64_t ticks_to_accept = std::chrono::minutes{2} / Service::period;
constexpr std::size_t most_invitations = 16;

}  // namespace

bool Invitations::add(Uuid host, std::string name, std::weak_ptr<Performance> performance) {
  const auto last = std::ranges::find(open_, host, &Invitation::host);
  const bool is_news = last == open_.end() || last->ticks_of_quiet <= 0;
  const std::int64_t quiet = is_news ? ticks_to_accept : last->ticks_of_quiet;
  remove(host);
  if (open_.size() == most_invitations) {
    open_.erase(open_.begin());
  }
  open_.push_back({host, std::move(name), std::move(performance), ticks_to_accept, quiet});
  return is_news;
}

const Invitations::Invitation* Invitations::from(std::string_view name) const {
  const auto found = std::ranges::find_if(
      open_, [&](const Invitation& invitation) { return boost::iequals(invitation.name, name); });
  return found == open_.end() ? nullptr : &*found;
}

void Invitations::remove(Uuid host) {
  std::erase_if(open_, [&](const Invitation& invitation) { return invitation.host == host; });
}

std::vector<std::string> Invitations::hosts() const {
  std::vector<std::string> names;
  std::ranges::transform(open_, std::back_inserter(names), &Invitation::name);
  return names;
}

void Invitations::tick() {
  for (Invitation& invitation : open_) {
    --invitation.ticks_left;
    --invitation.ticks_of_quiet;
  }
  std::erase_if(open_, [](const Invitation& invitation) { return invitation.ticks_left == 0; });
}

}  // namespace afterimage::viewing
