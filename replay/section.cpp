#include <algorithm>
#include <unordered_map>

#include <afterimage/section.hpp>

namespace afterimage {

Result<SectionPtr> Section::make(std::span<const std::string> palette,
                                 std::span<const std::uint16_t> cells) {
  if (cells.size() != volume) {
    return fail(Errc::invalid, "a section needs 4096 cells, not " + std::to_string(cells.size()));
  }
  if (std::ranges::max(cells) >= palette.size()) {
    return fail(Errc::invalid, "a section's cell is outside its palette");
  }

  constexpr std::size_t unseen = volume;
  Section section;
  std::vector<std::size_t> renumbered(palette.size(), unseen);
  std::unordered_map<std::string_view, std::size_t> by_name;
  for (const std::uint16_t cell : cells) {
    if (renumbered[cell] == unseen) {
      const auto [known, is_new] = by_name.try_emplace(palette[cell], section.palette_.size());
      if (is_new) {
        section.palette_.push_back(palette[cell]);
      }
      renumbered[cell] = known->second;
    }
  }

  const auto plane = [&](int shift) {
    std::vector<std::uint8_t> bytes(volume);
    std::ranges::transform(cells, bytes.begin(), [&](std::uint16_t cell) {
      return static_cast<std::uint8_t>(renumbered[cell] >> shift);
    });
    return bytes;
  };
  if (section.palette_.size() > 1) {
    section.low_ = plane(0);
  }
  if (section.palette_.size() > 256) {
    section.high_ = plane(8);
  }
  return std::make_shared<const Section>(std::move(section));
}

std::size_t Section::memory() const {
  std::size_t bytes = sizeof(Section) + low_.size() + high_.size();
  for (const std::string& block : palette_) {
    bytes += sizeof(std::string) + block.size();
  }
  return bytes;
}

SectionPtr Section::filled_with(std::string block) {
  Section section;
  section.palette_.push_back(std::move(block));
  return std::make_shared<const Section>(std::move(section));
}

}  // namespace afterimage
