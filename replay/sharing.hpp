#pragma once

// Lending memory to other threads without locks: whoever writes first makes sure that it is alone.

#include <memory>

namespace afterimage {

/// Whether nobody else holds it, so that it may be written.
template <class T>
bool is_sole_owner(const std::shared_ptr<T>& pointer) {
  // `use_count` orders nothing. Letting the copy go does, after the last reader's own letting go.
  return std::shared_ptr<T>{pointer}.use_count() == 2;
}

/// What `pointer` holds, which is first made if it is null, and copied if it is shared.
template <class T>
T& unshared(std::shared_ptr<T>& pointer) {
  if (!is_sole_owner(pointer)) {
    pointer = pointer ? std::make_shared<T>(*pointer) : std::make_shared<T>();
  }
  return *pointer;
}

}  // namespace afterimage
