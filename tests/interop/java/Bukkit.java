import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.logging.Logger;

/** Stand-ins for the names of Paper's API that docs/plugins.md uses. */
final class Bukkit {
  private Bukkit() {}

  interface Listener {}

  @interface EventHandler {}

  record Player(UUID getUniqueId) {}

  record PlayerDeathEvent(Player getPlayer) {
    void setCancelled(boolean cancelled) {}
  }

  static final class Scheduler {
    Executor getMainThreadExecutor(JavaPlugin plugin) {
      return Rig.GAME;
    }
  }

  static final class PluginManager {
    void registerEvents(Listener listener, JavaPlugin plugin) {}
  }

  record Server(Scheduler getScheduler, PluginManager getPluginManager) {}

  abstract static class JavaPlugin {
    abstract void onEnable();

    abstract void onDisable();

    Server getServer() {
      return new Server(new Scheduler(), new PluginManager());
    }

    Logger getLogger() {
      return Logger.getGlobal();
    }
  }
}
