package afterimage;

import afterimage.wire.Wire;
import java.util.UUID;

/**
 * Where a playback is. Its tick is counted from the recording's start. {@code following} is null
 * for nobody.
 */
public record Status(long tick, long ticks, int tickRate, boolean paused, double speed,
    boolean looping, UUID following) {
  static Status of(Wire.Response response) {
    Wire.Status wire = response.getStatus();
    return new Status(wire.getTick(), wire.getTicks(), wire.getTickRate(), wire.getPaused(),
        wire.getSpeed(), wire.getLooping(),
        wire.hasFollowing() ? UUID.fromString(wire.getFollowing()) : null);
  }
}
