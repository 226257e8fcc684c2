#include "minecraft/outbound/bars.hpp"

#include <algorithm>
#include <random>
#include <utility>

#include "minecraft/text.hpp"

namespace afterimage::minecraft {

Bars::Bars(Outlet& outlet, std::uint64_t seed) : outlet_{&outlet} {
  std::mt19937_64 random{seed};
  std::ranges::generate(id_.bytes, [&] { return static_cast<std::uint8_t>(random()); });
}

void Bars::show(Boss boss, std::string_view caption) {
  const std::optional<Boss> was = std::exchange(shown_, std::move(boss));
  if (!was) {
    send(Change::add);
  }
  if (was && was->progress != shown_->progress) {
    send(Change::progress);
  }
  if (was && was->title != shown_->title) {
    send(Change::title);
  }
  if (was && was->halted != shown_->halted) {
    send(Change::style);
  }
  send_caption(caption);
}

void Bars::hide() {
  if (std::exchange(shown_, std::nullopt)) {
    send(Change::remove);
    send_caption({});
  }
}

void Bars::send(Change change) const {
  constexpr std::int32_t green = 3;
  constexpr std::int32_t yellow = 4;
  const auto has = [change](Change part) { return change == part || change == Change::add; };
  outlet_->send(clientbound::Play::boss_bar, [&](PacketWriter& out) {
    out.uuid(id_);
    out.varint(static_cast<std::int32_t>(change));
    if (has(Change::title)) {
      write_text(out, shown_->title);
    }
    if (has(Change::progress)) {
      out.fixed(shown_->progress);
    }
    if (has(Change::style)) {
      out.varint(shown_->halted ? yellow : green);
      out.varint(0);  // No notches.
    }
    if (change == Change::add) {
      out.byte(0);  // No dark sky, music or fog.
    }
  });
}

void Bars::send_caption(std::string_view caption) const {
  outlet_->send(clientbound::Play::action_bar,
                [&](PacketWriter& out) { write_text(out, caption); });
}

}  // namespace afterimage::minecraft
