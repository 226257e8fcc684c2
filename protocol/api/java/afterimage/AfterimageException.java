package afterimage;

import afterimage.wire.Wire;

/** Why a call failed, or what a warning is about. The message is for a person. */
public final class AfterimageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public enum Code {
    /** Afterimage is absent, or went away or stalled before it answered. */
    DISCONNECTED,
    /** Too much is already waiting for Afterimage, so the call was not sent. */
    BUSY,
    /** The request makes no sense. */
    INVALID,
    /** It is past a limit. */
    LIMIT,
    /** A recording was edited, cut or damaged. */
    CORRUPT,
    /** A version, a call or a file's format is unknown to Afterimage. */
    UNSUPPORTED,
    /** A disk or the database failed, or Afterimage is stopping. Try later. */
    UNAVAILABLE,
    /** There is no such recording, player, recorder or playback. */
    NOT_FOUND,
    /** The token is wrong. */
    DENIED,
    /** One that is newer than this client. */
    UNKNOWN,
  }

  private final Code code;

  AfterimageException(Code code, String message) {
    super(message);
    this.code = code;
  }

  AfterimageException(Wire.Failure.Code code, String message) {
    this(Code.valueOf(code.name()), message);
  }

  public Code code() {
    return code;
  }
}
