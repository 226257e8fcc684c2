#include "minecraft/live/notes.hpp"

#include <algorithm>

namespace afterimage::minecraft::live {

void Notes::keep(Subject subject, ByteView packet) {
  if (const auto old = std::ranges::find(notes_, subject, &Note::subject); old == notes_.end()) {
    notes_.push_back({subject});
  } else {
    std::rotate(old, old + 1, notes_.end());  // So that its memory is used again.
  }
  notes_.back().packet.assign(packet.begin(), packet.end());
}

void Notes::forget(Subject subject) {
  std::erase_if(notes_, [&](const Note& note) { return note.subject == subject; });
}

void Notes::keep_only(std::span<const clientbound::Play> packets) {
  std::erase_if(notes_, [&](const Note& note) {
    return std::ranges::count(packets, note.subject.packet) == 0;
  });
}

ByteView Notes::find(Subject subject) const {
  const auto note = std::ranges::find(notes_, subject, &Note::subject);
  return note == notes_.end() ? ByteView{} : note->packet;
}

void Notes::send(Outlet& outlet) const {
  for (const Note& note : notes_) {
    outlet.relay(note.packet);
  }
}

std::size_t Notes::memory() const {
  std::size_t bytes = notes_.capacity() * sizeof(Note);
  for (const Note& note : notes_) {
    bytes += note.packet.capacity();
  }
  return bytes;
}

}  // namespace afterimage::minecraft::live
