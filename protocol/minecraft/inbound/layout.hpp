#pragma once

// Fields that we do not use have no length on the wire, so passing over one means knowing its
// layout. These are the words for saying so: `all<list<varint, varint>, before<770, boolean>>`.

#include <array>
#include <cstddef>
#include <cstdint>

#include "minecraft/inbound/packet.hpp"
#include "minecraft/nbt.hpp"

namespace afterimage::minecraft::inbound::layout {

/// Passes over one field, or faults the packet.
using Layout = void (*)(Packet&);

template <std::size_t Count>
void bytes(Packet& in) {
  in.skip(Count);
}

inline constexpr Layout nothing = bytes<0>;
inline constexpr Layout boolean = bytes<1>;
inline constexpr Layout i32 = bytes<4>;
inline constexpr Layout i64 = bytes<8>;
inline constexpr Layout f32 = bytes<4>;
inline constexpr Layout f64 = bytes<8>;
inline constexpr Layout position = bytes<8>;
inline constexpr Layout uuid = bytes<16>;
inline constexpr Layout vec3 = bytes<24>;

inline void varint(Packet& in) {
  in.varint();
}

inline void varlong(Packet& in) {
  in.varlong();
}

/// Any run of bytes that follows its length.
inline void string(Packet& in) {
  in.sized();
}

inline void nbt(Packet& in) {
  skip_nbt(in);
}

template <Layout... Fields>
void all(Packet& in) {
  (Fields(in), ...);
}

template <Layout... Fields>
void list(Packet& in) {
  in.each([&] { all<Fields...>(in); });
}

/// A boolean chooses.
template <Layout IfTrue, Layout IfFalse>
void either(Packet& in) {
  (in.boolean() ? IfTrue : IfFalse)(in);
}

template <Layout... Fields>
void maybe(Packet& in) {
  if (in.boolean()) {
    all<Fields...>(in);
  }
}

/// A VarInt chooses, counting from zero.
template <Layout... Cases>
void one_of(Packet& in) {
  const std::size_t chosen = in.at_most(sizeof...(Cases) - 1);
  std::array{Cases...}[chosen](in);
}

/// An entry of a registry: its id plus one, or zero and then the entry itself.
template <Layout... Fields>
void holder(Packet& in) {
  if (in.varint() == 0) {
    all<Fields...>(in);
  }
}

/// Entries of a registry: their count plus one and their ids, or zero and the name of a tag.
inline void holder_set(Packet& in) {
  const std::size_t size = in.at_most(in.rest().size());
  if (size == 0) {
    string(in);
  }
  for (std::size_t i = 1; i < size; ++i) {
    varint(in);
  }
}

template <std::int32_t Protocol, Layout Before, Layout After>
void changed(Packet& in) {
  (in.since(Protocol) ? After : Before)(in);
}

template <std::int32_t Protocol, Layout... Fields>
void since(Packet& in) {
  changed<Protocol, nothing, all<Fields...>>(in);
}

template <std::int32_t Protocol, Layout... Fields>
void before(Packet& in) {
  changed<Protocol, all<Fields...>, nothing>(in);
}

// What more than one kind of packet holds.

inline constexpr Layout global_position = all<string, position>;
inline constexpr Layout sound = holder<string, maybe<f32>>;
inline constexpr Layout painting =
    holder<varint, varint, string, since<768, maybe<nbt>, maybe<nbt>>>;
inline constexpr Layout properties = list<string, string, maybe<string>>;
inline constexpr Layout partial_profile = all<maybe<string>, maybe<uuid>, properties>;
inline constexpr Layout resolvable_profile =
    all<either<all<uuid, string, properties>, partial_profile>, maybe<string>, maybe<string>,
        maybe<string>, maybe<boolean>>;

}  // namespace afterimage::minecraft::inbound::layout
