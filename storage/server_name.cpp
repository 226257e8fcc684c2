#include "server_name.hpp"

#include <memory>
#include <utility>
#include <vector>

#include "reel.hpp"

namespace afterimage {
namespace {

/// The bulk of another replay.
class BorrowedArchive final : public Archive {
 public:
  explicit BorrowedArchive(Replay owner) : owner_{std::move(owner)} {}

  Result<Bytes> segment(std::size_t index) const override { return archive().segment(index); }
  Result<SectionPtr> section(std::size_t index) const override { return archive().section(index); }
  Result<std::vector<LoggedChange>> block_changes() const override {
    return archive().block_changes();
  }

 private:
  const Archive& archive() const { return Reel::of(owner_).archive(); }

  Replay owner_;
};

}  // namespace

Replay with_server(const Replay& replay, const std::string& server) {
  if (server.empty() || !replay.header().server.empty()) {
    return replay;
  }
  Contents contents = Reel::of(replay).contents();
  contents.header.server = server;
  return Reel::make(std::move(contents), std::make_unique<BorrowedArchive>(replay));
}

}  // namespace afterimage
