#include "api/upload.hpp"

#include <utility>

#include "limits.hpp"

namespace afterimage::api {

bool Parcel::add(std::string part) {
  if (*held_ + part.size() > max_file_size) {
    return false;
  }
  *held_ += part.size();
  size_ += part.size();
  // Short parts are joined, so that their number is bounded too.
  if (!parts_.empty() && parts_.back().size() < 4096) {
    parts_.back() += part;
  } else {
    parts_.push_back(std::move(part));
  }
  return true;
}

Bytes Parcel::open() {
  Bytes file;
  file.reserve(size_);
  for (const std::string& part : std::exchange(parts_, {})) {
    const ByteView bytes = as_bytes(part);
    file.insert(file.end(), bytes.begin(), bytes.end());
  }
  return file;
}

Outcome<> Upload::add(std::string part) {
  if (parcel_ && parcel_->add(std::move(part))) {
    return {};
  }
  parcel_ = nullptr;
  return refuse(Failure::LIMIT,
                "the files that a plugin is sending, importing or playing may have 512 MiB in all");
}

Outcome<std::shared_ptr<Parcel>> Upload::finish(std::string last_part) {
  const Outcome<> added = add(std::move(last_part));
  std::shared_ptr<Parcel> whole = std::exchange(parcel_, std::make_shared<Parcel>(held_));
  return added.map([&] { return std::move(whole); });
}

}  // namespace afterimage::api
