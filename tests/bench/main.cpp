// Measures the library under one load, and prints the figures as a JSON object.

#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "measure.hpp"

int main(int argc, char** argv) try {
  using namespace afterimage::testing;
  const std::vector<std::string> words{argv + 1, argv + argc};
  const bool ring = words.size() == 2 && words[0] == "ring";
  insist(ring || (words.size() == 3 && words[0] == "playback"),
         "usage: library_bench ring MOBS | playback MINUTES BLOCK_CHANGES");

  const Figures figures = ring ? measure_ring(std::stoul(words[1]))
                               : measure_playback(std::stoul(words[1]), std::stoul(words[2]));
  for (char lead = '{'; const auto& [name, value] : figures) {
    std::cout << fmt::format("{}\"{}\": {:.0f}\n", std::exchange(lead, ','), name, value);
  }
  std::cout << "}\n";
} catch (const std::exception& error) {
  std::cerr << "library_bench: " << error.what() << '\n';
  return 1;
}
