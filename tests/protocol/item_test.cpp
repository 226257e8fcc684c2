#include "minecraft/item.hpp"

#include "testing.hpp"

namespace afterimage::minecraft {
namespace {

TEST_CASE("an item has one name, however its properties were typed") {
  const auto tidied = [](std::string_view text) { return Item::parse(text).to_string(); };

  CHECK(tidied("minecraft:stick") == "minecraft:stick");
  CHECK(tidied("boots[ glint = true , dye=#00FF0a]") == "boots[dye=00ff0a,glint=true]");
  CHECK(tidied("potion[potion=minecraft:luck") == "potion[potion=luck]");
  CHECK(tidied("boots[dye=red,dye=-00001,dye=1234567,glint=yes,size=9,,=]") == "boots");
  CHECK(tidied("[glint=true]").empty());
}

}  // namespace
}  // namespace afterimage::minecraft
