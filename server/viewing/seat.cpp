#include "viewing/seat.hpp"

namespace afterimage::viewing {
namespace {

class LiveSeat final : public Seat {
 public:
  bool from_server(Phase /*phase*/, ByteView /*packet*/) override { return true; }
  bool from_client(Phase /*phase*/, ByteView /*packet*/) override { return true; }
  void tick() override {}
  void stop_watching() override {}
};

}  // namespace

std::unique_ptr<Seat> Seat::make(Venue& /*venue*/, const minecraft::Version& /*version*/,
                                 const login::Identity& /*identity*/, Uuid /*verified*/,
                                 Lines /*lines*/) {
  return std::make_unique<LiveSeat>();
}

}  // namespace afterimage::viewing
