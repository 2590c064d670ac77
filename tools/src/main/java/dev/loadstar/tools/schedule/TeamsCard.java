package dev.loadstar.tools.schedule;

import dev.loadstar.internal.base.text.Json;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A notification as an Adaptive Card. A Teams workflow accepts any JSON, and shows nothing but such a card. */
final class TeamsCard {
    private static final Pattern HOST =
            Pattern.compile("(?i).+\\.(?:logic\\.azure|api\\.powerplatform)\\.(?:com|us|cn)");
    private static final Pattern TRIGGER = Pattern.compile("(?i)/triggers/[^/]+/paths/invoke");

    private TeamsCard() {}

    static boolean isWantedAt(URI address) {
        return HOST.matcher(address.getHost()).matches()
                || TRIGGER.matcher(address.getRawPath()).find();
    }

    /** The usual fields stay, for a workflow that reads them. */
    static Map<String, @Nullable Object> message(Notification notification) {
        // Teams reads a TextBlock as Markdown, and a TextRun as it is.
        Object text = Json.object("type", "TextRun", "text", notification.text().replace('`', '\''));
        Object card = Json.object(
                "$schema", "http://adaptivecards.io/schemas/adaptive-card.json",
                "type", "AdaptiveCard",
                "version", "1.2",
                "body", List.of(Json.object("type", "RichTextBlock", "inlines", List.of(text))));
        Map<String, @Nullable Object> message = new LinkedHashMap<>(notification.fields());
        message.put("type", "message");
        message.put(
                "attachments",
                List.of(Json.object("contentType", "application/vnd.microsoft.card.adaptive", "content", card)));
        return message;
    }
}
