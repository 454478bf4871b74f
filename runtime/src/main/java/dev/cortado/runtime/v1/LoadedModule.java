package dev.cortado.runtime.v1;

import dev.cortado.runtime.Imports;
import dev.cortado.runtime.Limits;
import dev.cortado.runtime.LinkException;
import dev.cortado.runtime.WasmModule;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A module whose classes are on hand, and the one implementation of {@link WasmModule}. */
public final class LoadedModule implements WasmModule {
  final Descriptor descriptor;
  final GuestStacks stacks;
  private final Class<?> mainClass;
  private final ModuleInstance prototype;
  private final List<Import> imports;
  private final Map<String, Descriptor.Linkage> exports = new HashMap<>();
  private final Counters counters;
  private final Map<Integer, int[]> constantTables = new HashMap<>();

  private LoadedModule(Class<?> mainClass, Descriptor descriptor, ModuleInstance prototype) {
    this.mainClass = mainClass;
    this.descriptor = descriptor;
    this.prototype = prototype;
    stacks = new GuestStacks(mainClass);
    counters = new Counters(descriptor.counters(), descriptor.functions().length);
    List<Import> wanted = new ArrayList<>();
    for (Descriptor.Linkage linkage : descriptor.imports()) {
      wanted.add(new Import(linkage.module(), linkage.name(), descriptor.typeOf(linkage)));
    }
    imports = List.copyOf(wanted);
    for (Descriptor.Linkage linkage : descriptor.exports()) {
      exports.put(linkage.name(), linkage);
    }
  }

  /** See {@link WasmModule#load}. */
  public static LoadedModule load(Class<?> mainClass) {
    String name = mainClass.getName();
    try (InputStream in = resource(mainClass, Descriptor.SUFFIX)) {
      Descriptor descriptor = new DescriptorReader(in).read(name);
      Class<?> state =
          Class.forName(name.concat(Descriptor.INSTANCE_SUFFIX), true, mainClass.getClassLoader());
      ModuleInstance prototype = (ModuleInstance) state.getConstructor().newInstance();
      return new LoadedModule(mainClass, descriptor, prototype);
    } catch (IOException | ReflectiveOperationException e) {
      throw new LinkException(name + " is not a whole compiled module (" + e + "); recompile it");
    }
  }

  static InputStream resource(Class<?> mainClass, String suffix) throws IOException {
    String path = "/".concat(mainClass.getName().replace('.', '/')).concat(suffix);
    InputStream in = mainClass.getResourceAsStream(path);
    if (in == null) {
      throw new NoSuchFileException(path);
    }
    return in;
  }

  InputStream resource(String suffix) throws IOException {
    return resource(mainClass, suffix);
  }

  @Override
  public boolean isInstrumented() {
    return counters.areKept();
  }

  @Override
  public void writeProfile(Path file) throws IOException {
    if (!isInstrumented()) {
      throw new IllegalStateException(name() + " was not compiled to record a profile");
    }
    AtomicFile.write(file, new ProfileWriter(this)::writeTo);
  }

  /** The function in each element of a constant table, or -1 for null. */
  synchronized int[] contentsOf(int table) {
    int[] contents = constantTables.get(table);
    if (contents == null) {
      contents = new int[(int) descriptor.tables().get(table).minimum()];
      Arrays.fill(contents, -1);
      for (Descriptor.Elements segment : descriptor.elements()) {
        if (segment.table() == table) {
          System.arraycopy(
              segment.functions(), 0, contents, (int) segment.offset(), segment.functions().length);
        }
      }
      constantTables.put(table, contents);
    }
    return contents;
  }

  Counters counters() {
    return counters;
  }

  Descriptor.@Nullable Linkage export(String name) {
    return exports.get(name);
  }

  @Override
  public String name() {
    return descriptor.name();
  }

  @Override
  public List<Import> imports() {
    return imports;
  }

  @Override
  public List<Export> exports() {
    List<Export> offered = new ArrayList<>();
    for (Descriptor.Linkage linkage : descriptor.exports()) {
      offered.add(new Export(linkage.name(), descriptor.typeOf(linkage)));
    }
    return List.copyOf(offered);
  }

  @Override
  public ModuleInstance instantiate(Imports imports, Limits limits) {
    return instantiate(Map.of(), imports, limits);
  }

  /**
   * Instantiates for a typed class.
   *
   * @param hosts by the name of an import module, what implements its generated interface
   */
  public ModuleInstance instantiate(
      Map<String, @Nullable Object> hosts, Imports imports, Limits limits) {
    ModuleInstance instance = prototype.create();
    new Instantiation(this, instance, hosts).run(imports, limits);
    return instance;
  }
}
