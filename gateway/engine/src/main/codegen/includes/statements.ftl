<#-- Calcite reads one kind of quoted name at a time. This adds backticks to double quotes. -->
<DQID> TOKEN :
{
    < ALSO_BACK_QUOTED_IDENTIFIER: "`" (~["`", "\n", "\r"] | "``")+ "`" >
    { matchedToken.kind = BACK_QUOTED_IDENTIFIER; }
}

<#-- The start of the grammar. Calcite's own start, SqlStmt, is not used, so its other statements cannot be reached. -->
Statement SluiceStatement() :
{
    final Statement statement;
    final SqlIdentifier name;
}
{
    (
        statement = SluiceExplain()
    |
        statement = SluiceWrite(false)
    |
        statement = SluiceDefinition()
    |
        statement = SluiceSet()
    |
        statement = SluiceShow()
    |
        <RESET> name = SimpleIdentifier() { statement = new Statement.Set(name.getSimple(), null); }
    |
        LOOKAHEAD(1) <USE> name = SimpleIdentifier() { statement = new Statement.Use(name.getSimple()); }
    |
        <DESCRIBE> [ <TABLE> ] name = CompoundIdentifier() {
            statement = new Statement.Describe(name.names);
        }
    |
        LOOKAHEAD(1) <KILL> <QUERY> <QUOTED_STRING> { statement = new Statement.Kill(SqlParserUtil.parseString(token.image)); }
    |
        statement = SluiceSelect()
    )
    ( <SEMICOLON> )* <EOF>
    { return statement; }
}

Statement.Select SluiceSelect() :
{
    final SqlNode query;
}
{
    query = OrderedQueryOrExpr(ExprContext.ACCEPT_QUERY)
    { return new Statement.Select(query); }
}

Statement SluiceExplain() :
{
    Statement.Explain.Form form = Statement.Explain.Form.STAGES;
    final Statement.Select select;
    final Statement write;
}
{
    <EXPLAIN>
    [
        LOOKAHEAD(2)
        (
            <PLAN> <FOR>
        |
            ( <ANALYZE> | <LOGICAL> | <JAVA> | <SQL> ) {
                form = Statement.Explain.Form.valueOf(token.image.toUpperCase(Locale.ROOT));
            }
        )
    ]
    (
        write = SluiceWrite(true) {
            if (form != Statement.Explain.Form.STAGES) {
                throw new SluiceException(
                    ErrorCode.NOT_SUPPORTED, "EXPLAIN " + form + " takes a query. For a write, use EXPLAIN alone");
            }
            return write;
        }
    |
        select = SluiceSelect() { return new Statement.Explain(select, form); }
    )
}

Statement SluiceSet() :
{
    final String name;
    final SqlIdentifier identifier;
    final String value;
}
{
    <SET>
    (
        <TIME> <ZONE> { name = "time_zone"; }
    |
        identifier = SimpleIdentifier() ( <EQ> | <TO> ) { name = identifier.getSimple(); }
    )
    (
        <DEFAULT_> { value = null; }
    |
        <QUOTED_STRING> { value = SqlParserUtil.parseString(token.image); }
    |
        ( <ON> | <TRUE> | <FALSE> | <NULL> | <UNSIGNED_INTEGER_LITERAL> | SimpleIdentifier() ) { value = token.image; }
    )
    { return new Statement.Set(name, value); }
}

Statement SluiceShow() :
{
    SqlIdentifier name = null;
}
{
    <SHOW>
    (
        <SCHEMAS> { return new Statement.ShowSchemas(); }
    |
        <TABLES> [ ( <FROM> | <IN> ) name = SimpleIdentifier() ] {
            return new Statement.ShowTables(name == null ? null : name.getSimple());
        }
    |
        <QUERIES> { return new Statement.ShowQueries(); }
    |
        <WARNINGS> { return new Statement.ShowWarnings(); }
    |
        <CREATE> ( <TABLE> | <VIEW> ) name = CompoundIdentifier() { return new Statement.ShowCreateTable(name.names); }
    )
}
