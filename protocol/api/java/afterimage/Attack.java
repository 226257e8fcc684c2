package afterimage;

import afterimage.wire.Wire;
import java.util.UUID;

/** A shot or a blow, and how to judge it. docs/rewind.md has the meanings and the defaults. */
public final class Attack {
  final Wire.Attack.Builder wire = Wire.Attack.newBuilder();

  public Attack() {}

  /** The tick at which the attacker's screen had everybody else, with the fraction. */
  public Attack tick(double tick) {
    wire.setTick(tick);
    return this;
  }

  /** In place of a tick: so long before the last. */
  public Attack lagMs(double milliseconds) {
    wire.setLagMs(milliseconds);
    return this;
  }

  /** By default, the attacker's eyes. */
  public Attack origin(Point origin) {
    wire.setOrigin(origin.wire());
    return this;
  }

  /** By default, the way that the attacker looks. */
  public Attack direction(Point direction) {
    wire.setDirection(direction.wire());
    return this;
  }

  /** How far a shot goes. */
  public Attack range(double blocks) {
    wire.setRange(blocks);
    return this;
  }

  /** How far a blow goes. By default, Minecraft's for the attacker's item and attribute. */
  public Attack reach(double blocks) {
    wire.setReach(blocks);
    return this;
  }

  /** How far off its target a blow may be aimed. */
  public Attack arc(double degrees) {
    wire.setArc(degrees);
    return this;
  }

  public Attack tolerance(double blocks) {
    wire.setTolerance(blocks);
    return this;
  }

  public Attack originTolerance(double blocks) {
    wire.setOriginTolerance(blocks);
    return this;
  }

  public Attack originAgeMs(int milliseconds) {
    wire.setOriginAgeMs(milliseconds);
    return this;
  }

  /** Up to 2,000. */
  public Attack maxRewindMs(int milliseconds) {
    wire.setMaxRewindMs(milliseconds);
    return this;
  }

  /** Adds an actor whom it passes through, such as a team mate. */
  public Attack ignore(UUID actor) {
    wire.addIgnore(actor.toString());
    return this;
  }

  /** Adds a part. A kind of actor that has none keeps Minecraft's hitbox. */
  public Attack part(BodyPart part) {
    wire.addParts(part.wire);
    return this;
  }

  /** The attacker's, in place of Minecraft's. */
  public Attack eyeHeight(double blocks) {
    wire.setEyeHeight(blocks);
    return this;
  }

  /** Adds a block that stops it, named without properties. With none, Minecraft's whole ones do. */
  public Attack wall(String block) {
    wire.addWalls(block);
    return this;
  }

  public Attack throughWalls(boolean on) {
    wire.setThroughWalls(on);
    return this;
  }
}
