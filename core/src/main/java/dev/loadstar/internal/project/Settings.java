package dev.loadstar.internal.project;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.yaml.ModelReader;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Warehouse;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.TreeMap;

/** What the caller says beyond the model. The caller comes first, then the environment, then the model. */
public record Settings(
        Optional<String> backend,
        Optional<String> url,
        Optional<String> schema,
        Map<String, String> variables,
        Map<String, String> environment) {
    public Settings withBackend(String name) {
        return new Settings(Optional.of(name), url, schema, variables, environment);
    }

    public Settings withAddress(Optional<String> jdbcUrl, Optional<String> schemaName) {
        return new Settings(backend, jdbcUrl, schemaName, variables, environment);
    }

    public Settings withVariable(String name, String value) {
        Map<String, String> all = new LinkedHashMap<>(variables);
        all.put(name, value);
        return new Settings(backend, url, schema, all, environment);
    }

    public Settings withEnvironment(Map<String, String> replacement) {
        return new Settings(backend, url, schema, variables, Map.copyOf(replacement));
    }

    ModelReader reader() {
        Map<String, Backend> backends = backends();
        return new ModelReader(variables, environment, backends.keySet())
                .allowing(name -> Optional.ofNullable(backends.get(name))
                        .map(Backend::options)
                        .orElse(List.of()));
    }

    Backend backendOf(Model model) {
        Optional<String> named = backend.or(model::backend);
        if (named.isPresent()) {
            return installed(named.get());
        }
        return backends().values().stream()
                .filter(Backend::isDefault)
                .findFirst()
                .orElseThrow(() -> Fault.MODEL.failure(
                        "The default backend is not installed. Name one with `backend` in the model. "
                                + Names.suggest("", backends().keySet())));
    }

    /** Fails on any mistake that the model has by now, such as a variable of this backend that is not set. */
    Warehouse warehouseOf(Backend chosen, Model model, Path project) {
        Model.Target target = model.backends().getOrDefault(chosen.name(), Model.Target.DEFAULT);
        String variable = "LOADSTAR_" + chosen.name().toUpperCase(Locale.ROOT) + "_URL";
        Optional<String> address = url.or(
                        () -> Optional.ofNullable(environment.get(variable)).filter(value -> !value.isEmpty()))
                .or(target.url());
        Optional<String> namespace = schema.or(target.schema());
        return chosen.warehouse(project, address, namespace, optionsOf(chosen, model));
    }

    /** Fails as {@link #warehouseOf} does. */
    static Map<String, String> optionsOf(Backend chosen, Model model) {
        Map<String, String> options = model.backends()
                .getOrDefault(chosen.name(), Model.Target.DEFAULT)
                .options()
                .get();
        model.mistakes().failIfAny();
        return options;
    }

    public static Backend installed(String name) {
        Map<String, Backend> backends = backends();
        Backend found = backends.get(name);
        if (found == null) {
            throw Fault.MODEL.failure(
                    "There is no backend " + Values.show(name) + ". " + Names.suggest(name, backends.keySet()));
        }
        return found;
    }

    private static Map<String, Backend> backends() {
        Map<String, Backend> backends = new TreeMap<>();
        ServiceLoader.load(Backend.class, Backend.class.getClassLoader())
                .forEach(found -> backends.put(found.name(), found));
        return backends;
    }
}
