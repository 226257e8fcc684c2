#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "api/refusal.hpp"
#include "bytes.hpp"

namespace afterimage::api {

/// A file that a plugin sent, in the parts that it came in. It counts against that plugin's limit
/// for as long as it lives, on whichever thread.
class Parcel {
 public:
  using Tally = std::shared_ptr<std::atomic<std::size_t>>;

  explicit Parcel(Tally held) : held_{std::move(held)} {}
  Parcel(const Parcel&) = delete;
  Parcel& operator=(const Parcel&) = delete;
  ~Parcel() { *held_ -= size_; }

  /// False if there is no room for it.
  [[nodiscard]] bool add(std::string part);
  /// Joins the parts, and gives them up. This is slow for a large file.
  Bytes open();

 private:
  Tally held_;
  std::vector<std::string> parts_;
  std::size_t size_ = 0;
};

/// The file that a plugin is part of the way through sending.
class Upload {
 public:
  Outcome<> add(std::string part);
  /// Fails if any part was refused. Either way, the next part starts another file.
  Outcome<std::shared_ptr<Parcel>> finish(std::string last_part);

 private:
  Parcel::Tally held_ = std::make_shared<std::atomic<std::size_t>>();
  std::shared_ptr<Parcel> parcel_ = std::make_shared<Parcel>(held_);  // Null after a refusal.
};

}  // namespace afterimage::api
