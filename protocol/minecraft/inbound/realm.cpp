#include <algorithm>

#include "minecraft/inbound/realm_state.hpp"
#include "minecraft/inbound/view.hpp"

namespace afterimage::minecraft {

Realm::State::State(Feed& target, Listener* live, bool with_system_messages)
    : feed{target},
      listener{live},
      system_messages{with_system_messages},
      figures{target, [live](const Actor& player) {
                if (live) {
                  live->met(player);
                }
              }} {}

std::shared_ptr<Sightline> Realm::State::sightline_of(const Uuid& player) {
  std::shared_ptr<Sightline>& sightline = sightlines[player];
  if (!sightline) {
    sightline = std::make_shared<Sightline>();
    sightline->open_tick(open);
  }
  return sightline;
}

Realm::Realm(Feed& feed) : state_{std::make_unique<State>(feed, nullptr, false)} {}

Realm::Realm(Feed& feed, Listener& listener, bool system_messages)
    : state_{std::make_unique<State>(feed, &listener, system_messages)} {}

Realm::~Realm() = default;

Result<> Realm::commit(Tick tick) {
  State& realm = *state_;
  for (inbound::View* view : realm.views) {
    view->end_tick(tick);
  }
  realm.figures.end_tick();
  realm.echoes.end_tick(tick);
  for (const auto& [player, sightline] : realm.sightlines) {
    sightline->end_tick(tick);
  }
  Result<> committed = realm.feed.commit(tick);

  realm.open = tick + 1;
  for (const auto& [player, sightline] : realm.sightlines) {
    sightline->open_tick(realm.open);
  }
  std::erase_if(realm.sightlines, [](const auto& entry) {
    return entry.second.use_count() == 1 && entry.second->empty();
  });
  std::ranges::for_each(realm.views, &inbound::View::open_tick);
  return committed;
}

std::vector<Statement> Realm::statements(const Uuid& subject) const {
  const auto& sightlines = state_->sightlines;
  const auto own = sightlines.find(subject);
  const inbound::Figure* figure = state_->figures.find(subject);
  const bool second_hand =
      figure != nullptr && !figure->bodies.empty() && !figure->bodies.front()->is_own();
  if (own != sightlines.end() && !second_hand) {
    return {own->second->statement(subject)};
  }
  std::vector<Statement> statements;
  for (const auto& [player, sightline] : sightlines) {
    if (sightline->has_seen(subject)) {
      statements.push_back(sightline->statement(player));
    }
  }
  return statements;
}

}  // namespace afterimage::minecraft
