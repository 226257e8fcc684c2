package afterimage;

import afterimage.wire.Wire;

/** What to say of a recording, and its limits. docs/limits.md has their defaults. */
public final class RecordOptions {
  final Wire.Record.Builder wire = Wire.Record.newBuilder();
  final Wire.Header.Builder header = Wire.Header.newBuilder();

  public RecordOptions() {}

  public RecordOptions label(String label) {
    header.setLabel(label);
    return this;
  }

  /** A word to search by, such as "duel". */
  public RecordOptions kind(String kind) {
    header.setKind(kind);
    return this;
  }

  /** A value of your own, kept in the recording's header. */
  public RecordOptions attribute(String key, String value) {
    header.putAttributes(key, value);
    return this;
  }

  public RecordOptions keepGround(boolean on) {
    wire.setKeepGround(on);
    return this;
  }

  public RecordOptions maxSeconds(int limit) {
    wire.setMaxSeconds(limit);
    return this;
  }

  public RecordOptions maxActors(int limit) {
    wire.setMaxActors(limit);
    return this;
  }

  public RecordOptions maxBlockChanges(int limit) {
    wire.setMaxBlockChanges(limit);
    return this;
  }

  public RecordOptions maxBytes(int limit) {
    wire.setMaxBytes(limit);
    return this;
  }

  /** How many steps a full turn has. */
  public RecordOptions lookSteps(int forPlayers, int forOthers) {
    wire.setPlayerLookSteps(forPlayers).setOtherLookSteps(forOthers);
    return this;
  }
}
