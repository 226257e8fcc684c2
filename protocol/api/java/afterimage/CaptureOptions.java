package afterimage;

import afterimage.wire.Wire;

/** What to say of a capture, and how much it takes in. */
public final class CaptureOptions {
  final Wire.Capture.Builder wire = Wire.Capture.newBuilder();
  final Wire.Header.Builder header = Wire.Header.newBuilder();

  public CaptureOptions() {}

  public CaptureOptions label(String label) {
    header.setLabel(label);
    return this;
  }

  /** A word to search by, such as "duel". */
  public CaptureOptions kind(String kind) {
    header.setKind(kind);
    return this;
  }

  /** A value of your own, kept in the recording's header. */
  public CaptureOptions attribute(String key, String value) {
    header.putAttributes(key, value);
    return this;
  }

  /** By default, all that the black box has. */
  public CaptureOptions secondsBefore(int seconds) {
    wire.setSecondsBefore(seconds);
    return this;
  }

  /** Up to 60. The receipt waits for them. */
  public CaptureOptions secondsAfter(int seconds) {
    wire.setSecondsAfter(seconds);
    return this;
  }

  /** From 8 to 96. By default, the black box's. */
  public CaptureOptions radius(int blocks) {
    wire.setRadius(blocks);
    return this;
  }
}
