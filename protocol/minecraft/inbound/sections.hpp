#pragma once

#include <map>
#include <string>

#include <afterimage/section.hpp>

#include "minecraft/inbound/packet.hpp"

namespace afterimage::minecraft::inbound {

/// Reads the sections of chunks. Most of a world is all air or all stone, so sections of one block
/// are made once and shared.
class SectionReader {
 public:
  /// What it gives at a fault is not to be used.
  SectionPtr read(Packet& in);

 private:
  SectionPtr filled_with(const std::string& block);

  std::map<std::string, SectionPtr> uniform_;
};

}  // namespace afterimage::minecraft::inbound
