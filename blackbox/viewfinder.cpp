#include "viewfinder.hpp"

#include <algorithm>

namespace afterimage {
namespace {

bool is_in_name(char c) {
  return c == '_' || ('0' <= c && c <= '9') || ('a' <= c && c <= 'z') || ('A' <= c && c <= 'Z');
}

bool has_word(std::string_view text, std::string_view word) {
  for (auto at = text.find(word); !word.empty() && at != std::string_view::npos;
       at = text.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    // The game's colour codes are a section sign and one letter, straight before the name.
    const bool starts =
        at == 0 || !is_in_name(text[at - 1]) || text.substr(0, at - 1).ends_with("§");
    if (starts && (end == text.size() || !is_in_name(text[end]))) {
      return true;
    }
  }
  return false;
}

/// Whether its text is the server's own prose, and not a player's or the name of a thing.
bool is_announcement(const Mark& mark) {
  return mark.kind == marks::chat ? !mark.actor
                                  : mark.kind == marks::death || mark.kind == marks::quit ||
                                        !marks::is_built_in(mark.kind);
}

}  // namespace

bool Viewfinder::sees(WorldId world, BlockPos at) const {
  return world == shot_->world && shot_->route.covers(at);
}

bool Viewfinder::conceals(const Rerun::Body& body, bool blow) const {
  const bool just_lost =
      blow && body.standing == Standing::spectating && is_placed(body.standing_before);
  return (is_concealed(body.standing) && !just_lost) ||
         secrets_->uuids.contains(body.actor->uuid) || !passes_sieve(body, blow);
}

bool Viewfinder::passes_sieve(const Rerun::Body& body, bool blow) const {
  const auto& passes = secrets_->sieve.actor;
  const Uuid& uuid = body.actor->uuid;
  return !passes || passes(uuid, rerun_->tick()) ||
         ((blow || body.leaving) && passes(uuid, rerun_->tick() - 1));
}

bool Viewfinder::may_name(const Rerun::Body& body, bool blow) const {
  const bool is_here = is_placed(body.standing) && sees(body.world, body.block());
  const bool was_here =
      is_placed(body.standing_before) && sees(body.world_before, body.block_before());
  return (is_here || (blow && was_here)) && !conceals(body, blow);
}

bool Viewfinder::gives_away(std::string_view text, bool blow) const {
  const auto is_named = [text](std::string_view name) { return has_word(text, name); };
  return !text.empty() && (std::ranges::any_of(secrets_->names, is_named) ||
                           std::ranges::any_of(rerun_->bodies(), [&](const Rerun::Body& body) {
                             return body.actor && conceals(body, blow) &&
                                    is_named(body.actor->name);
                           }));
}

std::optional<Mark> Viewfinder::admit(const FeedState::MarkEvent& event) const {
  if (secrets_->sieve.mark && !secrets_->sieve.mark(event.mark, rerun_->tick())) {
    return std::nullopt;
  }
  Mark mark = event.mark;
  const Rerun::Body* actor = rerun_->find(mark.actor);
  const Rerun::Body* target = rerun_->find(mark.target);
  const bool befell_actor = mark.kind == marks::hurt || mark.kind == marks::death;
  const bool blow = befell_actor || mark.kind == marks::attack;
  if ((actor && conceals(*actor, blow)) || (target && conceals(*target, blow) && !befell_actor)) {
    return std::nullopt;
  }
  if (is_announcement(mark) && gives_away(mark.text, blow)) {
    if (!mark.actor) {
      return std::nullopt;
    }
    mark.text.clear();
  }

  if (!mark.actor && !mark.target) {
    const bool here = !mark.place || sees(event.world, BlockPos::containing(*mark.place));
    return here ? std::optional{mark} : std::nullopt;
  }
  mark.actor = actor && may_name(*actor, blow) ? mark.actor : std::nullopt;
  mark.target = target && may_name(*target, blow) ? mark.target : std::nullopt;
  // Without its speaker, a message would pass for the server's.
  const bool lost_speaker = mark.kind == marks::chat && event.mark.actor && !mark.actor;
  return (mark.actor || mark.target) && !lost_speaker ? std::optional{mark} : std::nullopt;
}

}  // namespace afterimage
