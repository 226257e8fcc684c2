// What libFuzzer calls. It is compiled once for each target, which AFTERIMAGE_FUZZ_TARGET names.

#include <filesystem>
#include <fstream>
#include <span>

#include <fmt/format.h>

#include "input.hpp"
#include "target.hpp"

namespace afterimage::fuzz {
namespace {

const Target& parsers() {
  static const Target target = AFTERIMAGE_FUZZ_TARGET();
  return target;
}

void write_seeds(const std::filesystem::path& folder) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < parsers().size(); ++i) {
    for (const Bytes& seed : parsers()[i].seeds()) {
      std::ofstream file{folder / fmt::format("seed-{}", count++), std::ios::binary};
      expect((file << static_cast<char>(i) << as_text(seed) << std::flush).good());
    }
  }
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer's own.

/// Given `--seeds=FOLDER`, writes the seeds there. libFuzzer passes over flags with two dashes.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  constexpr std::string_view flag = "--seeds=";
  for (const std::string_view argument : std::span{*argv, static_cast<std::size_t>(*argc)}) {
    if (argument.starts_with(flag)) {
      write_seeds(argument.substr(flag.size()));
    }
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  ByteView input{data, size};
  const Parser& parser = parsers()[take_byte(input) % parsers().size()];
  parser.check(input);
  return 0;
}

// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)

}  // namespace afterimage::fuzz
