package afterimage;

import afterimage.wire.Wire;
import java.util.UUID;

/**
 * What came of an attack. Unless it hit, {@code target}, {@code part} and {@code point} are null.
 * The target may have died or left since.
 */
public record Verdict(Outcome outcome, UUID target, String part, Point point, double distance) {
  /** docs/rewind.md says what each means. {@code UNKNOWN} is a rejection newer than this client. */
  public enum Outcome {
    UNKNOWN,
    HIT,
    IN_FUTURE,
    TOO_OLD,
    NO_ATTACKER,
    FALSE_ORIGIN,
    NO_TARGET,
    OUT_OF_REACH,
    MISSED,
    BLOCKED
  }

  static Verdict of(Wire.Response response) {
    Wire.Verdict wire = response.getVerdict();
    Outcome outcome = Outcome.valueOf(wire.getOutcome().name());
    if (outcome != Outcome.HIT) {
      return new Verdict(outcome, null, null, null, 0);
    }
    return new Verdict(outcome, UUID.fromString(wire.getTarget()), wire.getPart(),
        Point.of(wire.getPoint()), wire.getDistance());
  }
}
