package io.sluice.server.avatica;

import static com.google.common.base.Verify.verify;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import io.sluice.api.SluiceException;
import java.io.IOException;
import java.util.List;
import org.apache.calcite.avatica.proto.Common;
import org.apache.calcite.avatica.proto.Requests;

/** The fuzz target of the Avatica front end, in its package. */
public final class AvaticaChecks {
    private static final List<Descriptor> REQUESTS = Requests.getDescriptor().getMessageTypes();

    private AvaticaChecks() {}

    private interface Decoding {
        void run() throws IOException;
    }

    /** The input is a JSON request or one parameter, and after its first byte the protobuf request which that picks. */
    public static void request(byte[] input) {
        Envelope.of(input, true);
        Envelope.of(input, false);
        refusedOrDecoded(() -> JsonSerialization.INSTANCE.dispatch(input, null));
        refusedOrDecoded(
                () -> Parameters.fromProtobuf(List.of(new ProtobufLimits().parseValue(ByteString.copyFrom(input)))));
        if (input.length > 0) {
            byte[] body = Common.WireMessage.newBuilder()
                    .setName(Requests.class.getName() + "$"
                            + REQUESTS.get(Math.floorMod(input[0], REQUESTS.size()))
                                    .getName())
                    .setWrappedMessage(ByteString.copyFrom(input, 1, input.length - 1))
                    .build()
                    .toByteArray();
            Envelope.of(body, false);
            refusedOrDecoded(() -> ProtobufSerialization.INSTANCE.dispatch(body, null));
        }
    }

    private static void refusedOrDecoded(Decoding decoding) {
        try {
            decoding.run();
        } catch (IOException | SluiceException refused) {
            verify(!refused.getMessage().isBlank());
        } catch (NullPointerException failure) {
            // There is no exchange, so a request that was decoded whole ends at the call that would serve it.
            if (!String.valueOf(failure.getMessage()).startsWith("Cannot invoke \"" + Exchange.class.getName() + ".")) {
                throw failure;
            }
        }
    }
}
