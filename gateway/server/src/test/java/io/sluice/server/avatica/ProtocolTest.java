package io.sluice.server.avatica;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.server.http.RequestBody;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.calcite.avatica.proto.Common;
import org.apache.calcite.avatica.proto.Requests;
import org.apache.calcite.avatica.proto.Responses;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Messages as the Go and Python clients send them, and as no driver should. */
@Timeout(60)
class ProtocolTest extends WireClient {
    private static final AtomicBoolean TRAP_LOADED = new AtomicBoolean();

    static final class Trap {
        static {
            TRAP_LOADED.set(true);
        }

        private Trap() {}
    }

    @Test
    void aRepeatedFetchGetsTheSameFrameUpToTheLast() throws Exception {
        Common.Frame frame = execute("count 100000").getFirstFrame();
        long offset = frame.getRowsCount();
        while (!frame.getDone()) {
            frame = fetch(offset);
            assertThat(frame.getOffset()).isEqualTo(offset);
            assertThat(frame.getRows(0).getValue(0).getScalarValue().getNumberValue())
                    .isEqualTo(offset);
            assertThat(frame.getRowsCount()).isLessThan(20_000);
            assertThat(fetch(offset)).isEqualTo(frame);
            offset += frame.getRowsCount();
        }
        assertThat(offset).isEqualTo(100_000);
        assertThat(engine.running()).isZero();
    }

    @Test
    void refusesAFetchAtAnyOtherOffset() throws Exception {
        int next = execute("count 100000").getFirstFrame().getRowsCount();
        assertThat(refusal(wire(fetchAt(0))).getErrorMessage()).contains("Go driver");
        assertThat(refusal(wire(fetchAt(next + 1L))).getSqlState()).isEqualTo("08P01");
        assertThat(fetch(next).getOffset()).isEqualTo(next);
    }

    @Test
    void theEndTravelsWithTheLastRows() throws Exception {
        assertThat(execute("count 3").getFirstFrame().getDone()).isTrue();
        assertThat(execute("count 500").getFirstFrame().getDone()).isTrue();
    }

    @Test
    void rowsDoNotWaitForAFullFrameAndOtherClientsGetNoEmptyFrame() throws Exception {
        assertThat(execute("count 3 stall").getFirstFrame().getRowsCount()).isEqualTo(3);
        assertThat(execute("late").getFirstFrame().getRowsCount()).isEqualTo(1);
    }

    @Test
    void cellsHaveOnlyTheFieldsThatEveryClientReads() throws Exception {
        engine.give("ROW(r REAL, nothing INTEGER)", List.of(Arrays.asList((double) 1.1f, null)));
        Responses.ResultSetResponse result = execute("given");
        assertThat(result.getUpdateCount()).isEqualTo(-1);
        assertThat(result.getFirstFrame().getRows(0).getValueList())
                .containsExactly(
                        cell(Common.TypedValue.newBuilder()
                                .setType(Common.Rep.DOUBLE)
                                .setDoubleValue(1.1)),
                        cell(Common.TypedValue.newBuilder()
                                .setType(Common.Rep.NULL)
                                .setNull(true)));
    }

    private static Common.ColumnValue cell(Common.TypedValue.Builder value) {
        return Common.ColumnValue.newBuilder().setScalarValue(value).build();
    }

    @Test
    void lostStateIsAnErrorThatInvitesARetryOnlyBeforeAnythingRan() throws Exception {
        execute("count 100000");
        call(Requests.CloseStatementRequest.newBuilder()
                .setConnectionId(CONNECTION)
                .setStatementId(statement));
        assertThat(refusal(wire(fetchAt(500))).getSqlState()).isEqualTo("26000");
        assertThat(refusal(wire(Requests.ExecuteBatchRequest.newBuilder()
                                .setConnectionId(CONNECTION)
                                .setStatementId(statement)))
                        .getSqlState())
                .isEqualTo("26000");
        for (int twice = 0; twice < 2; twice++) {
            call(Requests.CloseConnectionRequest.newBuilder().setConnectionId(CONNECTION));
            call(Requests.CloseStatementRequest.newBuilder()
                    .setConnectionId(CONNECTION)
                    .setStatementId(statement));
        }
        Responses.ErrorResponse midResult = refusal(wire(fetchAt(500)));
        assertThat(midResult.getErrorCode()).isNotEqualTo(1);
        assertThat(midResult.getExceptionsList()).isEmpty();
        Responses.ErrorResponse beforeWork =
                refusal(wire(Requests.CreateStatementRequest.newBuilder().setConnectionId(CONNECTION)));
        assertThat(beforeWork.getErrorCode()).isEqualTo(1);
        assertThat(beforeWork.getExceptionsList())
                .containsExactly("org.apache.calcite.avatica.NoSuchConnectionException");
    }

    @Test
    void neverRunsAQueryAgainToResumeIt() throws Exception {
        var sync = Requests.SyncResultsRequest.newBuilder()
                .setConnectionId(CONNECTION)
                .setStatementId(statement);
        assertThat(refusal(wire(sync.setState(Common.QueryState.newBuilder().setSql("count 5"))))
                        .getSqlState())
                .isEqualTo("0A000");
        assertThat(engine.started()).isZero();
    }

    @Test
    void givesPythonTheKeyOfATableAndNoIndexes() throws Exception {
        assertThat(hasMoreResults(Common.MetaDataOperation.GET_INDEX_INFO)).isFalse();
        assertThat(hasMoreResults(Common.MetaDataOperation.GET_PRIMARY_KEYS)).isTrue();
        Common.Frame frame = fetch(0);
        assertThat(frame.getDone()).isTrue();
        assertThat(frame.getRowsList()).singleElement().satisfies(row -> {
            assertThat(row.getValue(2).getScalarValue().getStringValue()).isEqualTo("a_b");
            assertThat(row.getValue(3).getScalarValue().getStringValue()).isEqualTo("x");
            assertThat(row.getValue(4).getScalarValue().getNumberValue()).isOne();
        });
    }

    private boolean hasMoreResults(Common.MetaDataOperation operation) throws Exception {
        return Responses.SyncResultsResponse.parseFrom(call(Requests.SyncResultsRequest.newBuilder()
                        .setConnectionId(CONNECTION)
                        .setStatementId(statement)
                        .setState(Common.QueryState.newBuilder()
                                .setType(Common.StateType.METADATA)
                                .setOp(operation)
                                .addArgs(Common.MetaDataOperationArgument.newBuilder()
                                        .setType(Common.MetaDataOperationArgument.ArgumentType.NULL))
                                .addArgs(Common.MetaDataOperationArgument.newBuilder()
                                        .setStringValue("kafka"))
                                .addArgs(Common.MetaDataOperationArgument.newBuilder()
                                        .setStringValue("a_b")))))
                .getMoreResults();
    }

    @Test
    void loadsNoClassThatARequestNames() throws Exception {
        String trap = ProtocolTest.class.getName() + "$Trap";
        Common.StatementHandle.Builder handle =
                Responses.PrepareResponse.parseFrom(call(Requests.PrepareRequest.newBuilder()
                                .setConnectionId(CONNECTION)
                                .setSql("count 1")))
                        .getStatement()
                        .toBuilder();
        handle.getSignatureBuilder().getCursorFactoryBuilder().setClassName(trap);
        call(Requests.ExecuteRequest.newBuilder().setStatementHandle(handle));
        String json = """
                {"request":"execute","statementHandle":{"connectionId":"c1","id":%d,
                 "signature":{"cursorFactory":{"style":"RECORD","clazz":"%s"}}}}""".formatted(handle.getId(), trap);
        assertThat(post(json.getBytes(UTF_8)).statusCode()).isEqualTo(200);
        assertThat(TRAP_LOADED).isFalse();
    }

    @Test
    void refusesMalformedAndOversizedRequestsReadably() throws Exception {
        assertThat(refusal(new byte[0]).getSqlState()).isEqualTo("08P01");
        assertThat(refusal(new byte[] {10, 100, 1}).getSqlState()).isEqualTo("08P01");
        assertThat(refusal(new byte[3 * RequestBody.MAX_BYTES]).getErrorMessage())
                .contains("limit of 8 MB");
        assertThat(refusal(wire(Requests.OpenConnectionRequest.newBuilder().setConnectionId("a\nb")))
                        .getSqlState())
                .isEqualTo("08P01");
        for (String json : List.of("{", "{}", "{\"a\":" + "[".repeat(5000))) {
            assertThat(new String(post(json.getBytes(UTF_8)).body(), UTF_8))
                    .contains("\"sqlState\":\"08P01\"", "\"exceptions\":[]");
        }
    }
}
