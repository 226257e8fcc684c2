package afterimage;

import afterimage.wire.Wire;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.channels.Selector;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Carries one connection from dialling to hanging up, on the client's own thread. */
final class Conversation {
  /** Silence is counted in beats, so that a process that froze does not blame Afterimage. */
  private static final int BEATS_TO_STALL = 4;

  private final Connection connection;
  private final Callbacks callbacks;
  private final Supplier<Iterator<byte[]>> onWelcome;
  /** The leading parts of files that are being fetched, by request. */
  private final Map<Integer, ByteString> parts = new HashMap<>();
  /** What goes before all else. It is null until the welcome, and so nothing goes. */
  private Iterator<byte[]> restatement;

  Conversation(Connection connection, Callbacks callbacks, Supplier<Iterator<byte[]>> onWelcome) {
    this.connection = connection;
    this.callbacks = callbacks;
    this.onWelcome = onWelcome;
  }

  /** Returns once the connection has ended. */
  void run(Settings settings) {
    try (Selector selector = Selector.open();
        Transport transport = new Transport(selector, settings.address(), settings.hello())) {
      connection.onChange(selector::wakeup);
      converse(transport, settings.timeout());
    } catch (NoSuchFileException | AccessDeniedException error) {
      connection.end(Connection.lost("cannot read " + error.getFile()));
    } catch (IOException | RuntimeException error) {
      connection.end(Connection.lost(Objects.toString(error.getMessage(), error.toString())));
    }
  }

  private void converse(Transport transport, Duration timeout) throws IOException {
    long beat = timeout.toNanos() / BEATS_TO_STALL;
    long nextBeat = System.nanoTime() + beat;
    int silentBeats = 0;
    while (connection.failure() == null) {
      transport.write(this::nextFrame);
      transport.await(TimeUnit.NANOSECONDS.toMillis(nextBeat - System.nanoTime()));
      if (transport.read(this::receive)) {
        silentBeats = 0;
      }

      if (System.nanoTime() - nextBeat >= 0) {
        nextBeat = System.nanoTime() + beat;
        if (++silentBeats > BEATS_TO_STALL) {
          throw new IOException("it has not answered for " + timeout.toMillis() + " ms");
        }
        connection.ping();
      }
    }
  }

  private byte[] nextFrame() {
    if (restatement == null) {
      return null;
    }
    return restatement.hasNext() ? restatement.next() : connection.take();
  }

  private void receive(Wire.Response response) {
    int id = response.getId();
    if (response.hasWelcome()) {
      restatement = onWelcome.get();
    } else if (response.hasError() && restatement == null) {
      Wire.Failure error = response.getError();
      connection.end(new AfterimageException(error.getCode(), error.getMessage()));
    } else if (response.hasPart()) {
      parts.merge(id, response.getPart(), ByteString::concat);
    } else if (id == 0) {
      hear(response);
    } else {
      ByteString leading = parts.remove(id);
      boolean joins = leading != null && response.hasFile();
      connection.answer(joins
              ? response.toBuilder().setFile(leading.concat(response.getFile())).build()
              : response);
    }
  }

  private void hear(Wire.Response event) {
    if (event.hasClosing()) {
      connection.end(Connection.lost(event.getClosing().getMessage()));
    } else if (event.hasWarning()) {
      Wire.Warning warning = event.getWarning();
      Wire.Failure.Code code = warning.hasRecorder() ? Wire.Failure.Code.LIMIT : warning.getCode();
      callbacks.warn(new AfterimageException(code, warning.getMessage()));
    } else if (event.hasMarked()) {
      audience(event.getMarked().getPlayback()).ifPresent(them -> them.marked(event.getMarked()));
    } else if (event.hasEnded()) {
      audience(event.getEnded().getPlayback()).ifPresent(Audience::ended);
    } else if (event.hasJoined()) {
      audience(event.getJoined().getPlayback()).ifPresent(them -> them.joined(event.getJoined()));
    } else if (event.hasLeft()) {
      Wire.Left left = event.getLeft();
      audience(left.getPlayback()).ifPresent(them -> them.left(left));
      if (left.getLast()) {
        connection.audiences.remove(left.getPlayback());
      }
    }
  }

  private Optional<Audience> audience(int playback) {
    return Optional.ofNullable(connection.audiences.get(playback));
  }
}
