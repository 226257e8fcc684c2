#pragma once

#include <cstddef>
#include <vector>

#include "bytes.hpp"
#include "slack.hpp"

namespace afterimage::proxy {

/// The packets of one of the server's bundles, held back until its end. Then nothing of ours can
/// land inside it, and no tick can end there.
class Bundle {
 public:
  bool empty() const { return sizes_.empty(); }
  /// The client would refuse it, so there is nothing to gain by holding more.
  bool overflows() const { return sizes_.size() > most_packets || bytes_.size() > most_bytes; }

  void hold(ByteView packet, ByteView frame) {
    sizes_.push_back({packet.size(), frame.size()});
    bytes_.insert(bytes_.end(), packet.begin(), packet.end());
    bytes_.insert(bytes_.end(), frame.begin(), frame.end());
  }

  /// Calls `pass(packet, frame)` for each, in order, and is then empty.
  template <class Pass>
  void release(Pass pass) {
    ByteView rest = bytes_;
    for (const auto [packet, frame] : sizes_) {
      pass(rest.first(packet), rest.subspan(packet, frame));
      rest = rest.subspan(packet + frame);
    }
    sizes_.clear();
    bytes_.clear();
    give_back_slack(bytes_);
  }

 private:
  static constexpr std::size_t most_packets = 4096 + 1;
  static constexpr std::size_t most_bytes = std::size_t{16} << 20;

  struct Sizes {
    std::size_t packet;
    std::size_t frame;
  };

  std::vector<Sizes> sizes_;
  Bytes bytes_;
};

}  // namespace afterimage::proxy
