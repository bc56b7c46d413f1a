<DQID> TOKEN :
{
    < REGEX_MATCH: ("!")? "~" ("*")? >
|
    < JSON_TEXT_ARROW: "->>" >
}

<#-- The lexer never enters this state: Tokens gives this kind to a type's name that stands before text. -->
<BQID> TOKEN :
{
    < TYPE_OF_LITERAL: "\u0001" >
}

<#-- INTERVAL '1 day' and TIMESTAMPTZ '2024-01-31 12:00+02'. -->
SqlNode TypedLiteral() :
{
    final Token type;
    final Span s;
    final String text;
}
{
    type = <TYPE_OF_LITERAL> { s = span(); } text = SimpleStringLiteral()
    { return SqlLiteral.createUnknown(type.image.toUpperCase(Locale.ROOT), text, s.end(this)); }
}

<#-- Operators with PostgreSQL's meaning and precedence. Comparisons have 30, + has 40, * has 60. -->
void InfixOperator(List<Object> list, ExprContext exprContext, Span s) :
{
    String name = null;
    int precedence = 36;
}
{
    (
        ( <CONCAT> | <AMPERSAND> | <REGEX_MATCH> | <JSON_TEXT_ARROW> )
    |
        <CARET> { precedence = 70; }
    |
        <AT> <TIME> <ZONE> { name = "AT TIME ZONE"; precedence = 74; }
    )
    {
        checkNonQueryExpression(exprContext);
        list.add(new SqlParserUtil.ToTreeListItem(
            new SqlBinaryOperator(name == null ? token.image : name, SqlKind.OTHER, precedence, true, null, null, null),
            getPos()));
    }
    AddExpression2b(list, ExprContext.ACCEPT_SUB_QUERY)
}

<#-- Nothing binds less than OR, so the rest is parsed alone. Calcite's one list of operators takes cubic time with LIKE. -->
void InfixOr(List<Object> list, ExprContext exprContext, Span s) :
{
    final SqlNode rest;
}
{
    <OR> {
        checkNonQueryExpression(exprContext);
        list.add(new SqlParserUtil.ToTreeListItem(SqlStdOperatorTable.OR, getPos()));
    }
    rest = Expression(ExprContext.ACCEPT_SUB_QUERY) { list.add(rest); }
}

void InfixCast(List<Object> list, ExprContext exprContext, Span s) :
{
    final SqlDataTypeSpec type;
}
{
    <DOUBLE_COLON> { checkNonQueryExpression(exprContext); }
    type = DataType() {
        list.add(new SqlParserUtil.ToTreeListItem(SqlLibraryOperators.INFIX_CAST, s.pos()));
        list.add(type);
    }
}
