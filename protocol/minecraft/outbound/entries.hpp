#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "minecraft/outbound/outlet.hpp"
#include "minecraft/text.hpp"

namespace afterimage::minecraft {

/// Gathers the entries of one metadata packet. Keys are those of `EntityKind::keys`, and one that
/// this kind lacks in this version is passed over.
class Entries {
 public:
  Entries(const Version& version, const EntityKind& kind) : version_{&version}, kind_{&kind} {}

  /// Starts an entry, and gives the writer for its value.
  PacketWriter& add(std::uint8_t index, Serializer serializer) {
    values_.byte(index);
    values_.varint(version_->id(serializer));
    return values_;
  }

  void boolean(std::string_view key, bool value) {
    set(key, Serializer::boolean, [&] { values_.boolean(value); });
  }
  void byte(std::string_view key, std::uint8_t value) {
    set(key, Serializer::byte, [&] { values_.byte(value); });
  }
  void real(std::string_view key, float value) {
    set(key, Serializer::float32, [&] { values_.fixed(value); });
  }
  void number(std::string_view key, std::int32_t value, Serializer as = Serializer::varint) {
    set(key, as, [&] { values_.varint(value); });
  }
  /// `colour` is as for `write_text`.
  void name(std::string_view text, std::string_view colour = {}) {
    set("custom_name", Serializer::optional_component, [&] {
      values_.boolean(true);
      write_text(values_, text, colour);
    });
  }

  /// Sends nothing if there are none.
  void send(Outlet& outlet, std::int32_t entity) const {
    constexpr std::uint8_t end = 0xFF;
    if (values_.size() > 0) {
      outlet.bundle(clientbound::Play::entity_metadata, [&](PacketWriter& out) {
        out.varint(entity);
        out.raw(values_.view());
        out.byte(end);
      });
    }
  }

 private:
  template <class Write>
  void set(std::string_view key, Serializer serializer, Write write) {
    if (const std::optional<std::uint8_t> index = kind_->index_of(key)) {
      add(*index, serializer);
      write();
    }
  }

  const Version* version_;
  const EntityKind* kind_;
  PacketWriter values_;
};

}  // namespace afterimage::minecraft
