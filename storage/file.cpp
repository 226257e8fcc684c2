#include <utility>

#include <afterimage/file.hpp>

#include "container.hpp"
#include "limits.hpp"
#include "recovery.hpp"

namespace afterimage {

Result<std::vector<std::uint8_t>> to_bytes(const Replay& replay, Key key) {
  return write_container(replay, key);
}

Result<Replay> from_bytes(std::vector<std::uint8_t> bytes, Key key) {
  return open_container(source_of(std::move(bytes)), key).map([](Container&& container) {
    return std::move(container.replay);
  });
}

Result<Receipt> save(const Replay& replay, const std::filesystem::path& path, Key key) {
  return save_container(replay, path, key, {});
}

Result<Replay> load(const std::filesystem::path& path, Key key) {
  return read_file(path, max_file_size)
      .and_then([&](Bytes&& bytes) { return from_bytes(std::move(bytes), key); })
      .map_error(naming(path));
}

Result<Receipt> verify(const std::filesystem::path& path, Key key) {
  return open_container(path, key).and_then([&](const Container& container) {
    return verify_container(container, key).map_error(naming(path));
  });
}

Result<Recovery> recover(const std::filesystem::path& in, const std::filesystem::path& out,
                         Key key) {
  return salvage(in, key).and_then([&](Salvage&& saved) {
    return save(saved.replay, out, key).map([&](Receipt&& receipt) {
      return Recovery{std::move(receipt), std::move(saved.losses)};
    });
  });
}

}  // namespace afterimage
