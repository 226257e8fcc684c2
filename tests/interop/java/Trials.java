import static afterimage.AfterimageException.Code.*;

import afterimage.*;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.IntStream;

/** The Java client's side of java-client.test.mjs, which names the method to run. */
final class Trials extends Rig {
  private static final UUID ANN = UUID.randomUUID();
  private static final UUID BOB = UUID.randomUUID();
  private static final Anchor ANCHOR = new Anchor("minecraft:overworld", 0, 64, 0);

  private Trials() {}

  public static void main(String[] args) {
    try {
      Trials.class.getDeclaredMethod(args[0]).invoke(null);
      System.exit(0);
    } catch (ReflectiveOperationException error) {
      error.printStackTrace();
      System.exit(1);
    }
  }

  static void catalog() throws Exception {
    String[] api = ask("startOnTcp").split(" ");
    var address = InetSocketAddress.createUnresolved("127.0.0.1", Integer.parseInt(api[0]));
    Afterimage client = client().address(address).token(api[1]).connect();
    client.record(ANCHOR).follow(ANN).cancel();
    Receipt kept = walk(client).stop().join();
    equal(List.of(kept.firstTick(), kept.lastTick()), List.of(700L, 739L));
    ask("checkWalk " + kept.id());

    client.pin(kept.id(), true).join();
    client.share(kept.id(), true).join();
    List<Entry> entries = client.list(new Search().player("ANN")).join();
    equal(entries.size(), 1);
    Entry entry = entries.get(0);
    equal(entry.players(), List.of(new Entry.Player(ANN, "Ann")));
    equal(List.of(entry.id(), entry.ticks(), entry.pinned(), entry.shared(), entry.captured()),
        List.of(kept.id(), 40L, true, true, false));
    equal(client.list(new Search().kind("race")).join(), List.of());

    String capture = client.capture(ANN, new CaptureOptions().label("Reported")).join().id();
    equal(client.list(new Search().label("report")).join().get(0).id(), capture);
    client.remove(capture).join();
    fails(client.fetch(capture), NOT_FOUND, "");
    fails(client.record(new Anchor("", 2_000_000_000, 0, 0)).stop(), INVALID, "anchor");
    equal(WARNINGS, List.of());

    client.push(new Push().tick(740).mark(Mark.of("long").text("x".repeat(5 << 20))));
    client.push(new Push().tick(741).update(ANN, at(Double.NaN)));
    until(() -> WARNINGS.size() == 2);
    equal(warnings(), List.of(LIMIT, INVALID));

    Recorder recorder = client.record(ANCHOR).follow(ANN);
    recorder.mark(Mark.of("long").text("x".repeat(5 << 20)));
    Push push = new Push().tick(742).update(ANN, at(0));
    client.push(push.load(new BlockPos(0, 0, 0), List.of("x".repeat(5 << 20))));
    equal(recorder.stop().join().lastTick(), 742L);
    until(() -> WARNINGS.size() == 4);
    equal(warnings(), List.of(LIMIT, INVALID, LIMIT, LIMIT));
    equal(client.connected(), true);
  }

  static void hits() throws Exception {
    ask("start");
    Afterimage client = client().connect();
    client.push(new Push()
            .tick(1)
            .add(ANN, Actor.player("Ann"), at(0))
            .add(BOB, Actor.player("Bob"), at(2)));
    client.push(new Push().tick(2).update(BOB, at(6)));

    Verdict blow = client.validateMelee(ANN, BOB, new Attack().lagMs(50)).join();
    equal(List.of(blow.outcome(), blow.target(), blow.part(), Math.round(blow.distance() * 1000)),
        List.of(Verdict.Outcome.HIT, BOB, "body", 1700L));
    equal(client.validateMelee(ANN, BOB, new Attack()).join(),
        new Verdict(Verdict.Outcome.OUT_OF_REACH, null, null, null, 0));

    Attack shot = new Attack().tick(1.5).eyeHeight(1.5).direction(new Point(1, 0, 0));
    shot.part(BodyPart.sphere("head", new Point(0, 1.5, 0), 0.25));
    shot.part(BodyPart.box("legs", new Point(-1, 0, -1), new Point(1, 1, 1)));
    equal(client.validateRay(ANN, shot).join(),
        new Verdict(Verdict.Outcome.HIT, BOB, "head", new Point(3.75, 65.5, 0.5), 3.75));
    // Bob faces +x, so his tail is towards Ann.
    shot.part(
        BodyPart.capsule("tail", new Point(0, 1.5, 0), new Point(0, 1.5, -1), 0.1).turns(true));
    equal(client.validateRay(ANN, shot).join().part(), "tail");

    equal(client.validateRay(ANN, shot.ignore(BOB)).join().outcome(), Verdict.Outcome.MISSED);
    equal(client.validateRay(ANN, shot.origin(new Point(2, 65.5, 0.5))).join().outcome(),
        Verdict.Outcome.FALSE_ORIGIN);
    fails(client.validateRay(ANN, new Attack().range(Double.NaN)), INVALID, "finite");
    equal(WARNINGS, List.of());
  }

  static void largeFile() throws Exception {
    ask("start");
    Afterimage client = client().connect();
    List<String> palette = IntStream.range(0, 256).mapToObj(i -> "test:block_" + i).toList();
    Push push = new Push().tick(1).add(ANN, Actor.player("Ann"), at(0));
    for (int i = 0; i < 448; i++) {
      BlockPos section = new BlockPos(i % 8 - 4, i / 64, i / 8 % 8 - 4);
      push.load(section, palette, new Random(i).ints(4096, 0, 256).toArray());
    }
    Recorder recorder = client.record(ANCHOR).watch(52);
    client.push(push);
    Receipt kept = recorder.stop().join();

    byte[] file = client.fetch(kept.id()).join();
    equal(file.length > 1 << 20, true);
    equal(client.importFile(file).join().digest(), kept.digest());

    Push crowded = new Push().tick(2).set(ANN, "mount", BOB).add(BOB, Actor.player("Bob"), at(1));
    for (int z = 0; z < 2500; z++) {
      crowded.block(new BlockPos(900, 0, z),
          "test:"
              + "a".repeat(1000),
          "test:"
              + "b".repeat(1000));
    }
    recorder = client.record(ANCHOR).follow(BOB);
    client.push(crowded);
    kept = recorder.stop().join();
    equal(kept.lastTick(), 2L);
    equal(client.list(new Search().id(kept.id())).join().get(0).players(),
        List.of(new Entry.Player(BOB, "Bob")));
    equal(WARNINGS, List.of());
  }

  static void playing() throws Exception {
    ask("start");
    Afterimage client = client().connect();
    byte[] file = walk(client).stop().thenCompose(kept -> client.fetch(kept.id())).join();
    UUID viewer = UUID.fromString(ask("seatViewer"));
    BlockingQueue<List<Object>> heard = new LinkedBlockingQueue<>();
    Show show = Show.of(file).to(viewer);
    show.onMark((mark, tick) -> heard.add(List.of(thread(), mark.place(null), tick)));
    show.onLeave((who, why) -> heard.add(List.of(thread(), who, why)));
    show.onEnd(ended -> { throw new IllegalStateException(thread()); });

    // Asked from the game's thread, a future cannot end before its listener is added.
    Playback playback = GAME.submit(() -> client.play(show).thenApply(started -> {
                              equal(thread(), "game");
                              return started;
                            }))
                            .get()
                            .join();
    equal(heard.take(), List.of("game", won(), 20L));
    until(() -> !WARNINGS.isEmpty());
    equal(WARNINGS.get(0).getMessage(), "game");

    equal(playback.pause().join().paused(), true);
    equal(playback.seek(15).join().tick(), 15L);
    equal(playback.step(-5).join().tick(), 10L);
    playback.follow(ANN).join();
    ask("checkCamera");
    playback.loop(true).join();
    playback.speed(-0.0625).join();
    equal(playback.status().join(), new Status(10, 40, 20, true, -0.0625, true, ANN));
    equal(playback.slower().join().speed(), -0.0625);
    equal(playback.faster().join().speed(), -0.125);
    equal(playback.skip(Duration.ofMillis(1450)).join().tick(), 39L);
    equal(playback.previous("duel:won").join().tick(), 0L);
    fails(playback.next(), NOT_FOUND, "later attack or death");
    fails(playback.previous(), NOT_FOUND, "earlier attack or death");
    fails(playback.next("totem"), NOT_FOUND, "later totem");
    equal(playback.of(viewer).cycleFollow().join().following(), null);
    playback.follow(ANN).join();
    equal(playback.goTo(null).join().following(), null);
    fails(playback.highlight(BOB), NOT_FOUND, "no actor");
    fails(playback.of(BOB).reveal(true), NOT_FOUND, "not watching");
    fails(playback.of(BOB).sounds(false), NOT_FOUND, "not watching");
    fails(playback.title("x".repeat(513)), LIMIT, "512");
    fails(playback.caption("x".repeat(513)), LIMIT, "512");
    fails(playback.join(BOB), NOT_FOUND, "not connected");
    fails(playback.leave(BOB), NOT_FOUND, "not watching");
    equal(playback.restart().join(), new Status(0, 40, 20, false, 0.125, true, null));
    equal(playback.toggle().join().paused(), true);
    equal(playback.resume().join().paused(), false);
    playback.stop().join();
    equal(heard.take(), List.of("game", viewer, Show.Reason.STOPPED));
    fails(playback.pause(), NOT_FOUND, "");
    fails(client.play(Show.of(file).to(BOB)), NOT_FOUND, "");

    UUID friend = UUID.fromString(ask("join Friend"));
    client.play(show.onMark((mark, tick) -> {})).join().join(friend).join();
    ask("crash");
    equal(heard.take(), List.of("game", viewer, Show.Reason.STOPPED));
    equal(heard.take(), List.of("game", friend, Show.Reason.STOPPED));
  }

  static void restart() throws Exception {
    ask("start");
    Afterimage client = client().connect();
    Recorder cut = client.record(ANCHOR).follow(ANN);
    Push first = new Push().tick(1);
    first.load(new BlockPos(0, 3, 0), List.of("minecraft:gold_block"));
    first.load(new BlockPos(-1, 3, 0), List.of("minecraft:diamond_block"));
    client.push(first.add(ANN, Actor.player("Ann"), at(0)).add(BOB, Actor.player("Bob"), at(1)));
    client.push(new Push().tick(2).set(ANN, "mount", BOB));
    client.staff(UUID.fromString(ask("uuidOf Staff")), true);
    client.hide(ANN, true);
    client.list(new Search()).join();

    ask("stop");
    until(() -> !client.connected());
    fails(cut.stop(), DISCONNECTED, "");
    Push unheard = new Push().tick(3).unload(new BlockPos(-1, 3, 0)).remove(BOB);
    unheard.block(new BlockPos(2, 63, 2), "minecraft:glass", "minecraft:gold_block");
    client.push(unheard.update(ANN, at(5)).set(ANN, "main_hand", "minecraft:iron_sword"));
    ask("start");
    until(client::connected);

    equal(
        client.list(new Search()).join().stream().map(Entry::interrupted).toList(), List.of(true));
    Recorder recorder = client.record(ANCHOR).watch(16);
    client.push(new Push().tick(4));
    client.push(new Push().tick(5));
    String id = recorder.stop().join().id();
    ask("checkRestated " + id);
    String capture = client.capture(ANCHOR, new CaptureOptions()).join().id();
    equal(client.list(new Search().id(capture)).join().get(0).players(), List.of());
    equal(warnings(), List.of(DISCONNECTED));
  }

  static void absence() throws Exception {
    CountDownLatch connected = new CountDownLatch(1);
    Afterimage client = client().onConnect(connected::countDown).connect();
    fails(client.list(new Search()), DISCONNECTED, "api.token");
    fails(client.record(ANCHOR).stop(), DISCONNECTED, "");
    ask("start");
    connected.await();
    equal(warnings(), List.of(DISCONNECTED));

    client.record(ANCHOR).follow(ANN);
    CompletableFuture<Receipt> kept = walk(client).stop();
    client.close().join();
    fails(client.list(new Search()), DISCONNECTED, "closed");
    ask("stop");
    ask("start");
    List<Entry> entries = client().connect().list(new Search()).join();
    equal(entries.stream().map(Entry::id).toList(), List.of(kept.join().id()));

    Afterimage stranger = client().token("0123456789abcdef").connect();
    fails(stranger.list(new Search()), DENIED, "");
    fails(stranger.list(new Search()), DENIED, "");

    Executor disabled = task -> {
      throw new RejectedExecutionException();
    };
    var refused = Afterimage.builder("disabled", disabled).connect().list(new Search());
    equal(
        refused.handle((list, error) -> error.getClass()).join(), RejectedExecutionException.class);
  }

  static void stall() throws Exception {
    ask("start");
    Afterimage client = client().connect();
    walk(client);
    Recorder spare = client.record(ANCHOR);
    spare.cancel();
    client.list(new Search()).join();
    ask("freeze");

    Afterimage impatient = client().timeout(Duration.ofMillis(200)).connect();
    fails(impatient.list(new Search()), DISCONNECTED, "not answered for 200 ms");
    impatient.close().join();

    var waiting = IntStream.range(0, 1024).mapToObj(i -> client.fetch("x")).toList();
    fails(client.list(new Search()), BUSY, "");
    CompletableFuture<Receipt> stopped = spare.stop();
    for (int i = 0; i < 40; i++) {
      client.push(new Push().mark(Mark.of("long").text("x".repeat(1 << 20))));
    }
    waiting.forEach(call -> fails(call, DISCONNECTED, "too far behind"));
    fails(stopped, DISCONNECTED, "too far behind");

    ask("thaw");
    until(client::connected);
    until(() -> !client.list(new Search()).join().isEmpty());
    Entry entry = client.list(new Search()).join().get(0);
    equal(entry.interrupted(), true);
    ask("checkWalk " + entry.id());
  }

  /** Each of eight threads moves a body of its own, and marks each of 500 steps. */
  static void regions() throws Exception {
    ask("start");
    Afterimage client = client().clockedFeed("folia").connect();
    Recorder recorder = client.record(ANCHOR);
    List<Callable<Void>> regions = new ArrayList<>();
    for (int region = 0; region < 8; region++) {
      UUID uuid = UUID.randomUUID();
      Actor actor = Actor.player("Region" + region);
      regions.add(() -> {
        client.push(new Push().add(uuid, actor, at(0)));
        recorder.follow(uuid);
        for (int step = 1; step <= 500; step++) {
          Push push = new Push().tps(19.5).update(uuid, at(step / 100.0));
          client.push(push.mark(Mark.of("step").actor(uuid)));
          Thread.sleep(1);
        }
        return null;
      });
    }
    for (Future<Void> region : Executors.newFixedThreadPool(8).invokeAll(regions)) {
      region.get();
    }
    ask("checkRegions " + recorder.stop().join().id());
    equal(WARNINGS, List.of());
  }

  static void manual() throws Exception {
    ask("startProxy");
    UUID[] fighters = {UUID.fromString(ask("join Red")), UUID.fromString(ask("join Blue"))};
    Duels plugin = new Duels();
    GAME.submit(plugin::onEnable).get();
    GAME.submit(() -> plugin.start(ANCHOR, fighters)).get();
    Thread.sleep(1000);
    GAME.submit(() -> plugin.onDeath(new Bukkit.PlayerDeathEvent(new Bukkit.Player(fighters[1]))))
        .get();
    ask("checkGhosts");
    GAME.submit(plugin::onDisable).get();
  }

  /** Starts the recording that the test's checkWalk expects. */
  private static Recorder walk(Afterimage client) {
    Recorder recorder = client.record(ANCHOR, new RecordOptions().label("A walk").kind("duel"));
    recorder.follow(ANN);
    client.push(new Push().tick(700).add(ANN, Actor.player("Ann"), at(0)));
    for (int tick = 1; tick < 40; tick++) {
      if (tick == 20) {
        recorder.mark(won());
      }
      client.push(new Push().tick(700 + tick).update(ANN, at(tick / 10.0)));
    }
    return recorder;
  }

  private static Mark won() {
    return Mark.of("duel:won").actor(ANN).numbers(3).text("gg");
  }

  private static Sample at(double x) {
    return Sample.at(x, 64, 0.5).look(-90, 0).health(17);
  }

  private static String thread() {
    return Thread.currentThread().getName();
  }
}
