// NBT, the text components that are made of it, and the protocol's strings.

#include "minecraft/nbt.hpp"

#include <algorithm>
#include <string>
#include <tuple>

#include "input.hpp"
#include "minecraft/registries.hpp"
#include "minecraft/registry_ids.hpp"
#include "minecraft/text.hpp"
#include "minecraft/unicode.hpp"
#include "protocol/inbound/packets.hpp"

namespace afterimage::fuzz {
namespace {

using minecraft::Nbt;
using minecraft::NbtCompound;
using minecraft::NbtType;
using minecraft::PacketReader;
using minecraft::PacketWriter;

bool is_utf8(std::string_view text) {
  return minecraft::valid_utf8(text) == text;
}

void explore(const Nbt& tag, int depth) {
  expect(tag.string().has_value() == (tag.type() == NbtType::string));
  expect(is_utf8(tag.string().value_or("")));
  expect(tag.integer().has_value() ==
         (NbtType::int8 <= tag.type() && tag.type() <= NbtType::int64));
  if (!tag || depth == 0) {
    return;
  }
  const std::vector<Nbt> elements = tag.elements(4);
  expect(elements.size() <= 4);
  for (const Nbt& element : elements) {
    explore(element, depth - 1);
  }
  for (const std::string_view name : {"", "text", "extra"}) {
    explore(tag[name], depth - 1);
  }
}

void check_tag(ByteView input) {
  PacketReader skipped{input};
  skip_nbt(skipped);
  PacketReader in{input};
  const Nbt tag = Nbt::read(in);
  expect(in.ok() == skipped.ok() && in.rest().size() == skipped.rest().size());
  expect(in.ok() || !tag);

  explore(tag, 8);
  const std::string text = plain_text(tag);
  expect(text.size() <= minecraft::max_plain_text && is_utf8(text));
}

Seeds tag_seeds() {
  using testing::fields;
  using testing::I16;
  using testing::I32;
  using testing::U8;
  const auto field = [](NbtType type, std::string_view name, const Bytes& payload) {
    return fields(static_cast<U8>(type), static_cast<I16>(name.size()), copy_of(as_bytes(name)),
                  payload);
  };
  const Bytes ann = fields(field(NbtType::string, "text", fields(I16{3}, Bytes{'A', 'n', 'n'})), 0);
  const Bytes list = fields(static_cast<U8>(NbtType::compound), I32{2}, ann, ann);
  const Bytes key = fields(I16{1}, U8{'k'});

  Seeds seeds{fields(U8{10}, field(NbtType::list, "extra", list), ann),
              fields(U8{10}, field(NbtType::string, "translate", key),
                     field(NbtType::list, "with", list), 0)};
  for (U8 type = 0; type <= static_cast<U8>(NbtType::int64_array); ++type) {
    seeds.push_back(fields(type, I32{1}, testing::zeros(8)));
  }
  PacketWriter out;
  write_link(out, minecraft::Version::newest().protocol(), "watch é😀", "gray", "/replay list");
  seeds.push_back(out.take());
  NbtCompound{out}.integer("height", 384).real("light", 0.1).compound("in").boolean("flag", true);
  seeds.push_back(out.take());
  return seeds;
}

void check_string(ByteView input) {
  const std::size_t most = take_byte(input);
  const std::string_view text = as_text(input);
  const std::string valid = minecraft::valid_utf8(text);
  expect(is_utf8(valid) && is_utf8(minecraft::from_modified_utf8(text)));
  expect(is_utf8(minecraft::whole_characters(valid, most)));
  expect(minecraft::to_modified_utf8(text, most).size() <= most);
  expect(minecraft::from_modified_utf8(minecraft::to_modified_utf8(text, 1 << 20)) == valid);

  PacketWriter out;
  out.string(text, most);
  write_text(out, text);
  PacketReader in{out.view()};
  expect(valid.starts_with(in.string(most)));
  const std::string shown = plain_text(Nbt::read(in));
  expect(in.done() && shown.find("§") == std::string::npos);
}

Seeds string_seeds() {
  return texts({"\5plain", "\3é€😀", "\7§cred", "\4\xC0\x80\xED\xA0\xBD\xED\xB8\x80"});
}

/// The fields of `registry_data`, whose entries are NBT.
void check_registry(ByteView input) {
  minecraft::RegistryIds ids{take_version(input)};
  for (const Bytes& piece : split(input)) {
    PacketReader in{piece};
    ids.read(in);
  }
  ids.finish();
  for (const minecraft::Heights heights : {ids.dimension("the_end").heights, ids.heights(1)}) {
    expect(heights.sections() > 0 && heights.sections() <= 254);
  }
  std::ignore = ids.damage_type("arrow");
}

Seeds registry_seeds() {
  const minecraft::Version& version = minecraft::Version::newest();
  Seeds seeds;
  for (const auto form : {minecraft::RegistryForm::named, minecraft::RegistryForm::described}) {
    for (Bytes packet : minecraft::Registries::of(version).packets(form)) {
      packet.front() = byte_of(version);  // In place of its id.
      seeds.push_back(std::move(packet));
    }
  }
  return seeds;
}

}  // namespace

Target nbt() {
  return {{check_tag, tag_seeds}, {check_string, string_seeds}, {check_registry, registry_seeds}};
}

}  // namespace afterimage::fuzz
