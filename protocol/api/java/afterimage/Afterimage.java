package afterimage;

import afterimage.wire.Wire;
import java.lang.System.Logger.Level;
import java.net.SocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * The Java client of Afterimage's plugin API. docs/plugins.md is its manual.
 *
 * <p>It stays connected until it is closed. Any thread may call it and its recorders and playbacks,
 * and no call waits for Afterimage. Futures end and listeners run on the plugin's executor. A call
 * fails with an {@link AfterimageException}, and at once while there is no connection.
 */
public final class Afterimage {
  private static final int VERSION = 1;

  private final Callbacks callbacks;
  private final Link link;

  private Afterimage(Settings settings, Callbacks callbacks, Runnable onConnect) {
    this.callbacks = callbacks;
    link = new Link(settings, callbacks, onConnect);
  }

  /**
   * @param plugin a name for Afterimage's log
   * @param executor hands a task to the game's thread, without waiting for it
   */
  public static Builder builder(String plugin, Executor executor) {
    return new Builder(plugin, executor);
  }

  public boolean connected() {
    return link.connected();
  }

  public Recorder record(Anchor anchor) {
    return record(anchor, new RecordOptions());
  }

  /** Starts a recording, from the next tick. If it cannot start, its {@code stop} says why. */
  public Recorder record(Anchor anchor, RecordOptions options) {
    Wire.Record.Builder record = options.wire.clone().setHeader(options.header);
    return new Recorder(link.connection(), record.setAnchor(anchor.wire()));
  }

  /** Saves a player's recent past from the black box. */
  public CompletableFuture<Receipt> capture(UUID player, CaptureOptions options) {
    return capture(options.wire.clone().setPlayer(player.toString()).setHeader(options.header));
  }

  /** Saves a place's recent past from the black box. */
  public CompletableFuture<Receipt> capture(Anchor place, CaptureOptions options) {
    return capture(options.wire.clone().setPlace(place.wire()).setHeader(options.header));
  }

  /** Whom a shot hit, as its player saw the game. */
  public CompletableFuture<Verdict> validateRay(UUID attacker, Attack attack) {
    Wire.Attack.Builder shot = attack.wire.clone().setAttacker(attacker.toString());
    return link.connection().ask(Frames.request().setValidateRay(shot), Verdict::of);
  }

  /** Whether a blow hit its target, as its player saw the game. */
  public CompletableFuture<Verdict> validateMelee(UUID attacker, UUID target, Attack attack) {
    Wire.Attack.Builder blow =
        attack.wire.clone().setAttacker(attacker.toString()).setTarget(target.toString());
    return link.connection().ask(Frames.request().setValidateMelee(blow), Verdict::of);
  }

  /** Keeps a player out of every capture, while this client is connected. */
  public void hide(UUID player, boolean on) {
    link.appoint("hide " + player, Frames.of(Frames.request().setHide(appoint(player, on))), on);
  }

  /** Lets a player watch anything and use the staff's commands, while this client is connected. */
  public void staff(UUID player, boolean on) {
    link.appoint("staff " + player, Frames.of(Frames.request().setStaff(appoint(player, on))), on);
  }

  /** Its future ends once the viewers are watching. */
  public CompletableFuture<Playback> play(Show show) {
    Connection connection = link.connection();
    int handle = connection.nextNumber();
    Playback playback = new Playback(connection, handle, null);
    Audience audience = new Audience(playback, show, callbacks);

    Wire.Play.Builder play = show.wire.clone().setPlayback(handle);
    List<byte[]> uploads = List.of();
    if (show.file != null) {
      uploads = Frames.uploads(show.file);
      play.setFile(Frames.lastPart(show.file));
    }
    return connection.ask(uploads, Frames.request().setPlay(play), answer -> {
      connection.audiences.put(handle, audience);
      return playback;
    }, error -> error);
  }

  /** Newest first. */
  public CompletableFuture<List<Entry>> list(Search search) {
    return link.connection().ask(Frames.request().setList(search.wire),
        answer -> answer.getEntries().getEntriesList().stream().map(Entry::of).toList());
  }

  /** A recording as a self-contained .aimg file. */
  public CompletableFuture<byte[]> fetch(String id) {
    Wire.Request.Builder request = Frames.request().setFetch(id);
    return link.connection().ask(request, answer -> answer.getFile().toByteArray());
  }

  /** Puts a .aimg file into the catalog, under a new id. */
  public CompletableFuture<Receipt> importFile(byte[] file) {
    Wire.Request.Builder request = Frames.request().setImportFile(Frames.lastPart(file));
    return link.connection().ask(Frames.uploads(file), request, Receipt::of, error -> error);
  }

  /** A pinned recording is never pruned or removed. */
  public CompletableFuture<Void> pin(String id, boolean on) {
    return link.connection().ask(Frames.request().setPin(flag(id, on)));
  }

  /** Anyone may watch a shared recording. */
  public CompletableFuture<Void> share(String id, boolean on) {
    return link.connection().ask(Frames.request().setShare(flag(id, on)));
  }

  public CompletableFuture<Void> remove(String id) {
    return link.connection().ask(Frames.request().setRemove(id));
  }

  /**
   * Says what has changed, once a tick. Go on while there is no connection: the state is kept, and
   * said again on the next. A failure is a warning.
   */
  public void push(Push push) {
    link.push(push);
  }

  /**
   * Lets the calls that were made finish, cancels the recorders, and ends the playbacks. This one
   * future ends on the client's own thread, so a plugin that is being disabled may wait for it.
   */
  public CompletableFuture<Void> close() {
    return link.close();
  }

  private CompletableFuture<Receipt> capture(Wire.Capture.Builder capture) {
    return link.connection().ask(Frames.request().setCapture(capture), Receipt::of);
  }

  private static Wire.Appoint.Builder appoint(UUID player, boolean on) {
    return Wire.Appoint.newBuilder().setPlayer(player.toString()).setOn(on);
  }

  private static Wire.Flag.Builder flag(String id, boolean on) {
    return Wire.Flag.newBuilder().setId(id).setOn(on);
  }

  /** Where Afterimage is, and what this plugin is to it. */
  public static final class Builder {
    private final Wire.Hello.Builder hello = Wire.Hello.newBuilder().setVersion(VERSION);
    private final Executor executor;
    private Path data = Path.of("afterimage-data");
    private SocketAddress address;
    private String token;
    private Duration timeout = Duration.ofSeconds(30);
    private Runnable onConnect = () -> {};
    private Consumer<? super RuntimeException> onWarning;

    private Builder(String plugin, Executor executor) {
      hello.setPlugin(plugin);
      this.executor = Objects.requireNonNull(executor);
      onWarning = warning -> System.getLogger(plugin).log(Level.WARNING, warning.toString());
    }

    /** Afterimage's data folder, which has its socket and token. */
    public Builder data(Path folder) {
      this.data = folder;
      return this;
    }

    /** In place of that socket: a Unix socket, or a host and port, which may be unresolved. */
    public Builder address(SocketAddress address) {
      this.address = address;
      return this;
    }

    /** In place of that token. */
    public Builder token(String token) {
      this.token = token;
      return this;
    }

    /** How long a silence means that Afterimage has stalled. */
    public Builder timeout(Duration silence) {
      this.timeout = silence;
      return this;
    }

    /** Runs with each connection. */
    public Builder onConnect(Runnable listener) {
      this.onConnect = listener;
      return this;
    }

    /**
     * Hears of failures that have no future, and what listeners throw. By default they are logged.
     */
    public Builder onWarning(Consumer<? super RuntimeException> listener) {
      this.onWarning = listener;
      return this;
    }

    /** Records what this server pushes, and not what the proxy sees. */
    public Builder feed(String server, int tickRate) {
      hello.setFeed(Wire.Hello.Feed.newBuilder().setName(server).setTickRate(tickRate));
      return this;
    }

    /** The same for a server with no global tick: Afterimage closes one every 50 ms. */
    public Builder clockedFeed(String server) {
      hello.setFeed(Wire.Hello.Feed.newBuilder().setName(server).setClocked(true));
      return this;
    }

    /** Returns at once. Calls that are made straight away wait for the first attempt. */
    public Afterimage connect() {
      Settings settings = new Settings(data, address, token, hello.build(), timeout);
      return new Afterimage(settings, new Callbacks(executor, onWarning), onConnect);
    }
  }
}
