#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include <afterimage/replay.hpp>
#include <afterimage/result.hpp>
#include <afterimage/sink.hpp>

#include "minecraft/outbound/effects.hpp"
#include "minecraft/outbound/foley.hpp"
#include "minecraft/outbound/troupe.hpp"
#include "minecraft/registry_ids.hpp"

namespace afterimage::minecraft {

/// Draws playbacks for one client. Bodies and marks are the same wherever they are drawn, and the
/// ground is not: see `Stage` and `live::Overlay`. An override of what is not pure here calls this
/// class's first.
class Screen : public Sink {
 public:
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen() override = default;

  /// The replay whose playback will draw here. It comes before the first frame.
  void prepare(Replay replay) { replay_ = std::move(replay); }
  /// Sends what the playback has drawn so far as one bundle.
  virtual void end_frame();
  /// Whether play should wait, since the client is likely to be on its loading screen.
  virtual bool settling() const { return false; }
  /// Why part of the ground could not be drawn, once for each scene that has such a part.
  virtual std::optional<Error> take_fault() { return std::nullopt; }

  const Lexicon& lexicon() const { return lexicon_; }

  void frame(Tick tick) override;
  void jump() override;
  void camera(const Camera& camera) override;
  void scene(const Scene& scene, BlockPos anchor) override;
  void spawn(ActorIndex index, const Actor& actor, const Sample& sample) final;
  void arrived(ActorIndex index) final;
  void move(ActorIndex index, const Sample& sample, bool teleported) final;
  void track(std::optional<ActorIndex> owner, std::string_view name,
             const Value<ActorIndex>& value) override;
  void mark(const RecordedMark& mark, std::optional<Vec3> place) final;
  void despawn(ActorIndex index) final;
  void close() override;

 protected:
  /// `outlet` and `ids` must outlive it.
  Screen(Outlet& outlet, const RegistryIds& ids, Troupe::Naming naming);

  /// Hears each mark before it is drawn.
  virtual void notice(const RecordedMark& /*mark*/) {}
  /// The state of the block that the client sees there. Absent if it has none.
  virtual std::optional<std::int32_t> block_at(BlockPos /*at*/) const { return std::nullopt; }

  Outlet* outlet_;
  const RegistryIds* ids_;
  std::optional<Replay> replay_;
  Lexicon lexicon_;
  Camera camera_;
  Pace pace_;
  Troupe troupe_;

 private:
  BlockAt ground() const;
  void cut();

  Soundtrack soundtrack_;
  Cracks cracks_;
  Foley foley_;
  Effects effects_;
};

}  // namespace afterimage::minecraft
