import com.acme.Sqlite;
import dev.cortado.wasi.Wasi;
import java.util.stream.IntStream;

/** Queries SQLite from 8 threads, with an instance each. The script "run" builds and runs this. */
public class Query {
  static String query(String sql) {
    try (Wasi wasi = Wasi.builder().build()) {
      Sqlite sqlite = new Sqlite(wasi.imports());
      int out = sqlite.malloc(4);
      int text = sqlite.malloc(4 * sql.length() + 16);
      sqlite.memory().writeCString(text, ":memory:");
      sqlite.sqlite3Open(text, out);
      sqlite.memory().writeCString(text, sql);
      sqlite.sqlite3PrepareV2(sqlite.memory().readInt(out), text, -1, out, 0);
      int statement = sqlite.memory().readInt(out);
      sqlite.sqlite3Step(statement);
      return sqlite.memory().readCString(sqlite.sqlite3ColumnText(statement, 0));
    }
  }

  public static void main(String[] arguments) {
    IntStream.rangeClosed(1, 8)
        .mapToObj(n -> new Thread(() -> System.out.println(query("select 'square ' || (" + n + " * " + n + ")"))))
        .forEach(Thread::start);
  }
}
