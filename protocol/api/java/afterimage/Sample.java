package afterimage;

import afterimage.wire.Wire;

/** A body at one tick. It replaces the last whole, so a flag that is not set is off. */
public final class Sample {
  public enum Pose { STANDING, SNEAKING, CRAWLING, SLEEPING, GLIDING, RIPTIDE, DYING }

  /** Anyone who is not alive is recorded as not there. */
  public enum Presence { ALIVE, DEAD, SPECTATING }

  final Wire.Sample.Builder wire = Wire.Sample.newBuilder();

  private Sample() {}

  /** Where its feet are. */
  public static Sample at(double x, double y, double z) {
    Sample sample = new Sample();
    sample.wire.setPosition(new Point(x, y, z).wire());
    return sample;
  }

  /** In degrees, as in the game. */
  public Sample look(float yaw, float pitch) {
    wire.setYaw(yaw).setPitch(pitch);
    return this;
  }

  public Sample headYaw(float headYaw) {
    wire.setHeadYaw(headYaw);
    return this;
  }

  public Sample health(double health) {
    wire.setHealth((float) health);
    return this;
  }

  public Sample pose(Pose pose) {
    wire.setPose(Wire.Sample.Pose.valueOf(pose.name()));
    return this;
  }

  public Sample presence(Presence presence) {
    wire.setPresence(Wire.Sample.Presence.valueOf(presence.name()));
    return this;
  }

  public Sample sprinting(boolean on) {
    wire.setSprinting(on);
    return this;
  }

  public Sample onGround(boolean on) {
    wire.setOnGround(on);
    return this;
  }

  public Sample burning(boolean on) {
    wire.setBurning(on);
    return this;
  }

  public Sample invisible(boolean on) {
    wire.setInvisible(on);
    return this;
  }

  public Sample glowing(boolean on) {
    wire.setGlowing(on);
    return this;
  }

  /** Eating, blocking or drawing a bow. */
  public Sample handRaised(boolean on) {
    wire.setHandRaised(on);
    return this;
  }

  /** The raised hand is the off hand. */
  public Sample offHand(boolean on) {
    wire.setOffHand(on);
    return this;
  }
}
