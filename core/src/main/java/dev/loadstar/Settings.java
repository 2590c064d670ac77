package dev.loadstar;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.yaml.ModelReader;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Warehouse;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.TreeMap;

/** What the caller says beyond the model. The caller comes first, then the environment, then the model. */
record Settings(
        Optional<String> backend,
        Optional<String> url,
        Optional<String> schema,
        Map<String, String> variables,
        Map<String, String> environment) {
    Model readModel(Path project) {
        return reader().read(project);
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
                .orElseThrow(() -> new LoadstarException(
                        Fault.MODEL,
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

    static Backend installed(String name) {
        Map<String, Backend> backends = backends();
        Backend found = backends.get(name);
        if (found == null) {
            throw new LoadstarException(
                    Fault.MODEL,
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
