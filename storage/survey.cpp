#include "survey.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "compression.hpp"
#include "limits.hpp"
#include "payloads.hpp"
#include "tables.hpp"

namespace afterimage {
namespace {

Actor stand_in(std::size_t index) {
  return {.uuid = *Uuid::parse(fmt::format("{:032x}", index + 1)), .kind = "lost:actor"};
}

bool is_stand_in(const Actor& actor) {
  return actor.kind == stand_in(0).kind;
}

class Surveyor {
 public:
  explicit Surveyor(const Front& front)
      : chain_{&front.chain},
        finished_{front.header.finished},
        size_{front.chain.source().size()},
        search_budget_{4 * size_},
        survey_{.contents = {.header = front.header.header, .tick_rate = front.header.tick_rate},
                .layout = {.sections = front.sections},
                .end = front.end} {}

  Result<Survey> walk() && {
    for (std::size_t offset = survey_.end; offset < size_;) {
      const Result<std::size_t> next = step(offset);
      if (!next) {
        return fail(next.error());
      }
      offset = *next;
    }
    tidy();
    return std::move(survey_);
  }

 private:
  /// Takes in what is at `offset`, and gives where to go on from.
  Result<std::size_t> step(std::size_t offset) {
    const Result<RecordPlace> place = chain_->peek(offset);
    const Result<Bytes> payload = place.and_then([&](RecordPlace at) { return chain_->read(at); });
    if (payload && note(*place, *payload)) {
      return place->end();
    }
    if (!payload && payload.error().code == Errc::io) {
      return fail(payload.error());
    }
    return chain_->find_record(offset + 1, search_budget_).map([&](std::size_t next) {
      if (next < size_ || (place && !is_torn(*place))) {
        survey_.damage.push_back({offset, next - offset});
      }
      return next;
    });
  }

  /// A whole record with a damaged size also seems to run past the end, but fits its link. And a
  /// power cut can leave a file its new size, with zeros for what was never written.
  bool is_torn(RecordPlace place) const {
    const Bytes zeros(sizeof(Sha256));
    return (place.end() > size_ && !chain_->fits_to_the_end(place)) ||
           chain_->source().read(size_ - zeros.size(), zeros.size()) == zeros;
  }

  /// False if the record makes no sense here.
  bool note(RecordPlace place, ByteView payload) {
    Layout& layout = survey_.layout;
    ByteReader in{payload};
    switch (place.type) {
      case RecordType::segment:
        if (const TickRange range = read_segment_range(in); in.ok()) {
          layout.segments.push_back({place, range});
        }
        return in.ok();
      case RecordType::block_changes:
        layout.block_changes.push_back(place);
        return true;
      case RecordType::ground:
        return !finished_ && note_section(place, in);
      case RecordType::update:
        return !finished_ && note_update(place, payload);
      case RecordType::tables:
        return finished_ && survey_.contents.scenes.empty() && note_tables(payload);
      case RecordType::index:
        return finished_;
      case RecordType::end:
        survey_.end = finished_ ? place.end() : survey_.end;
        return finished_;
      default:
        return false;
    }
  }

  Layout::Section& section(std::size_t index) {
    std::vector<Layout::Section>& sections = survey_.layout.sections;
    sections.resize(std::max(sections.size(), index + 1));
    return sections[index];
  }

  bool note_section(RecordPlace place, ByteReader& in) {
    if (const std::size_t index = in.at_most(max_ground_sections - 1); in.ok()) {
      section(index).size = in.rest().size();
      section(index).offset = place.end() - sizeof(Sha256) - in.rest().size();
    }
    return in.ok();
  }

  void note_keys(std::size_t first, std::span<const SectionKey> keys) {
    for (const SectionKey& key : keys) {
      section(first++).key = key;
    }
    survey_.contents.section_count = first;
  }

  bool note_tables(ByteView frame) {
    Contents contents = survey_.contents;
    return decompress(frame, max_table_size)
        .and_then([&](const Bytes& columns) { return decode_tables(columns, contents); })
        .map([&](const std::vector<SectionKey>& keys) {
          survey_.contents = std::move(contents);
          note_keys(0, keys);
        })
        .has_value();
  }

  bool note_update(RecordPlace place, ByteView frame) {
    Result<Update> update =
        decompress(frame, max_update_bytes - update_bytes_).and_then([&](const Bytes& columns) {
          update_bytes_ += columns.size();
          return decode_update(columns);
        });
    if (!update || !follows_on(*update)) {
      return false;
    }
    apply(*std::move(update));
    survey_.end = place.end();
    return true;
  }

  bool follows_on(const Update& update) const {
    const Contents& contents = survey_.contents;
    if (contents.scenes.empty()) {
      return true;
    }
    const Scene& last = contents.scenes.back();
    const Scene& next = update.scenes.front();
    return (next.first == last.first ? next.last : next.first) > last.last &&
           update.first_name >= contents.names.size() &&
           update.actor_count >= contents.actors.size() &&
           update.first_section >= contents.section_count;
  }

  void apply(Update update) {
    Contents& contents = survey_.contents;
    for (; contents.names.size() < update.first_name; ++survey_.lost_descriptions) {
      contents.names.push_back(fmt::format("lost:{}", contents.names.size()));
    }
    std::ranges::move(update.names, std::back_inserter(contents.names));

    while (contents.actors.size() < update.actor_count) {
      contents.actors.push_back(stand_in(contents.actors.size()));
    }
    for (auto& [index, actor] : update.actors) {
      contents.actors[static_cast<std::size_t>(index)] = std::move(actor);
    }

    for (Scene& scene : update.scenes) {
      if (contents.scenes.empty() || contents.scenes.back().first != scene.first) {
        contents.scenes.push_back(std::move(scene));
      } else {
        contents.scenes.back().last = scene.last;
        std::ranges::copy(scene.ground, std::back_inserter(contents.scenes.back().ground));
      }
    }

    note_keys(update.first_section, update.sections);
    contents.census.add(update.census);
    contents.dropped = update.dropped;
  }

  void tidy() {
    auto& [sections, block_changes, segments] = survey_.layout;
    sections.resize(survey_.contents.section_count);
    if (finished_) {
      return;
    }
    // An instalment counts only once its update, which comes last, is there to explain it.
    const auto is_unexplained = [&](RecordPlace place) { return place.offset >= survey_.end; };
    std::erase_if(block_changes, is_unexplained);
    std::erase_if(segments, [&](const auto& segment) { return is_unexplained(segment.place); });

    for (Scene& scene : survey_.contents.scenes) {
      std::ranges::stable_sort(scene.ground, {}, &Scene::Ground::at);
      scene.ground.erase(std::ranges::unique(scene.ground, {}, &Scene::Ground::at).begin(),
                         scene.ground.end());
    }
    survey_.lost_descriptions +=
        static_cast<std::size_t>(std::ranges::count_if(survey_.contents.actors, is_stand_in));
  }

  const ChainReader* chain_;
  bool finished_;
  std::size_t size_;
  std::size_t search_budget_;
  std::size_t update_bytes_ = 0;
  Survey survey_;
};

}  // namespace

Result<Survey> survey_records(const Front& front) {
  return Surveyor{front}.walk();
}

}  // namespace afterimage
