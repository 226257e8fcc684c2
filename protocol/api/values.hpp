#pragma once

// The model's values, from and to the messages that carry them.

#include <optional>
#include <string>
#include <string_view>

#include <afterimage.pb.h>

#include <afterimage/feed.hpp>
#include <afterimage/replay.hpp>
#include <afterimage/result.hpp>

namespace afterimage::api {

Result<Uuid> read_uuid(std::string_view text);
std::string read_world(const std::string& name);

Vec3 read(const plugin::Point& point);
BlockPos read(const plugin::BlockPos& at);
Header read(const plugin::Header& header);
RecorderOptions read(const plugin::Record& record);

// These fail on what a feed would refuse, so that the error goes to whoever made it.
Result<Actor> read(const plugin::Actor& actor, Uuid uuid);
Result<Sample> read(const plugin::Sample& sample);
/// Null for one that is unloaded.
Result<SectionPtr> read(const plugin::Section& section);
/// Whoever is not in the feed is left out of it.
Result<Mark> read(const plugin::Mark& mark, const Feed& feed);
/// A text is a view of the message's. An actor that is not in the feed clears the track.
Result<Value<ActorId>> read(const plugin::Track& track, const Feed& feed);

plugin::Point write(Vec3 point);
/// A recording's text need not be UTF-8, but a message's must.
std::string write_text(std::string_view text);
plugin::Mark write(const RecordedMark& mark, const Replay& replay, std::optional<Vec3> place);

}  // namespace afterimage::api
