Statement SluiceWrite(boolean isExplained) :
{
    final WriteSyntax syntax;
}
{
    ( syntax = SluiceInsert() | syntax = SluiceChange() )
    {
        Token next = getToken(1);
        if (next.kind == ON || next.kind == FROM || next.kind == USING || next.kind == RETURNING) {
            throw new SluiceException(
                ErrorCode.NOT_SUPPORTED,
                next.kind == ON ? "ON CONFLICT is not supported. Use UPSERT"
                    : next.kind == RETURNING ? "RETURNING is not supported. Read the rows with SELECT"
                    : "A write names one table. Read others in a subquery");
        }
        return new Statement.Write(syntax, isExplained, List.of());
    }
}

WriteSyntax SluiceInsert() :
{
    final WriteKind kind;
    final SqlIdentifier table;
    final List<SqlIdentifier> columns = new ArrayList<SqlIdentifier>();
    SqlIdentifier column;
    final SqlNode rows;
}
{
    ( <INSERT> { kind = WriteKind.INSERT; } | <UPSERT> { kind = WriteKind.UPSERT; } )
    <INTO> table = CompoundIdentifier()
    [
        LOOKAHEAD(2)
        <LPAREN> column = CompoundIdentifier() { columns.add(column); }
        ( <COMMA> column = CompoundIdentifier() { columns.add(column); } )*
        <RPAREN>
    ]
    rows = OrderedQueryOrExpr(ExprContext.ACCEPT_QUERY)
    { return new WriteSyntax.Insert(kind, table, columns, rows); }
}

WriteSyntax SluiceChange() :
{
    final WriteKind kind;
    final SqlIdentifier table;
    SqlIdentifier alias = null;
    final List<SqlIdentifier> columns = new ArrayList<SqlIdentifier>();
    final List<SqlNode> values = new ArrayList<SqlNode>();
    SqlNode condition = null;
}
{
    (
        <UPDATE> { kind = WriteKind.UPDATE; } table = CompoundIdentifier() [ alias = SluiceTargetAlias() ]
        <SET> SluiceAssignment(columns, values) ( <COMMA> SluiceAssignment(columns, values) )*
    |
        <DELETE> { kind = WriteKind.DELETE; } <FROM> table = CompoundIdentifier()
        [ LOOKAHEAD(1, { getToken(1).kind == AS || getToken(1).kind == IDENTIFIER
            || getToken(1).kind == QUOTED_IDENTIFIER }) alias = SluiceTargetAlias() ]
    )
    [ condition = Where() ]
    { return new WriteSyntax.Change(kind, table, alias, columns, values, condition); }
}

SqlIdentifier SluiceTargetAlias() :
{
    final SqlIdentifier alias;
}
{
    [ <AS> ] alias = SimpleIdentifier() { return alias; }
}

void SluiceAssignment(List<SqlIdentifier> columns, List<SqlNode> values) :
{
    final SqlIdentifier column;
    final SqlNode value;
}
{
    column = CompoundIdentifier() <EQ> value = Expression(ExprContext.ACCEPT_SUB_QUERY)
    {
        columns.add(column);
        values.add(value);
    }
}
