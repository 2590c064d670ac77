package dev.loadstar.sources.mongodb;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.sources.document.DocumentWriter;
import dev.loadstar.sources.table.TypedCell;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Base64;
import java.util.Map;
import org.bson.BsonBinary;
import org.bson.BsonBinarySubType;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.bson.types.Decimal128;

/** What each of BSON's types is staged as. */
record BsonCopy(DocumentWriter into, ZoneId timezone) {
    private static final int UUID_BYTES = 16;

    /** Past this, a decimal is written with its exponent, which may be in the thousands. */
    private static final int MOST_PLAIN_PLACES = 40;

    void value(BsonValue value) throws IOException {
        JsonGenerator json = into.json();
        switch (value.getBsonType()) {
            case DOCUMENT -> {
                json.writeStartObject();
                for (Map.Entry<String, BsonValue> member : value.asDocument().entrySet()) {
                    json.writeFieldName(member.getKey());
                    value(member.getValue());
                }
                json.writeEndObject();
            }
            case ARRAY -> {
                json.writeStartArray();
                for (BsonValue element : value.asArray()) {
                    value(element);
                }
                json.writeEndArray();
            }
            case NULL, UNDEFINED -> json.writeNull();
            case BOOLEAN -> json.writeBoolean(value.asBoolean().getValue());
            case INT32, INT64 -> json.writeNumber(value.asNumber().longValue());
            case TIMESTAMP ->
                json.writeNumber(Long.toUnsignedString(value.asTimestamp().getValue()));
            case DOUBLE ->
                into.typed(TypedCell.Kind.DOUBLE, Values.format(value.asDouble().getValue()));
            case DECIMAL128 ->
                into.typed(TypedCell.Kind.DECIMAL, decimal(value.asDecimal128().getValue()));
            case DATE_TIME ->
                into.typed(
                        TypedCell.Kind.TIMESTAMP,
                        Offsets.format(Instant.ofEpochMilli(value.asDateTime().getValue()), timezone));
            case STRING -> into.text(value.asString().getValue());
            case SYMBOL -> into.text(value.asSymbol().getSymbol());
            case OBJECT_ID -> into.text(value.asObjectId().getValue().toHexString());
            case BINARY -> into.text(binary(value.asBinary()));
            default -> into.text(extendedJson(value));
        }
    }

    private static String decimal(Decimal128 number) {
        String text = number.toString();
        if (!number.isFinite()) {
            return text;
        }
        // The driver's own conversion refuses a negative zero.
        BigDecimal exact = new BigDecimal(text);
        return Math.abs(exact.scale()) <= MOST_PLAIN_PLACES ? exact.toPlainString() : text;
    }

    /** The byte order of a legacy UUID depends on the driver that wrote it, so that stays bytes. */
    private static String binary(BsonBinary binary) {
        return binary.getType() == BsonBinarySubType.UUID_STANDARD.getValue() && binary.getData().length == UUID_BYTES
                ? binary.asUuid().toString()
                : Base64.getEncoder().encodeToString(binary.getData());
    }

    private static String extendedJson(BsonValue value) {
        String wrapped = new BsonDocument("value", value).toJson();
        return wrapped.substring(wrapped.indexOf(':') + 1, wrapped.length() - 1).strip();
    }
}
