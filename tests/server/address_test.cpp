#include "address.hpp"

#include <string_view>

#include "testing.hpp"

namespace afterimage {
namespace {

TEST_CASE("an address has a host, with brackets only around the whole of it") {
  using namespace std::string_view_literals;
  CHECK(testing::must(parse_address("[::1]:25565")).host == "::1");
  CHECK(testing::must(parse_address("localhost:80")).to_string() == "localhost:80");
  for (const std::string_view text :
       {":80"sv, "[]:80"sv, "]:80"sv, "[:80"sv, "[::1:80"sv, "local[host]:80"sv, "\0host:80"sv}) {
    CAPTURE(text);
    CHECK(testing::fails_with(parse_address(text), "is not HOST:PORT"));
  }
}

}  // namespace
}  // namespace afterimage
