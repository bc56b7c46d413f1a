Statement SluiceDefinition() :
{
}
{
    ( <CREATE> | <DROP> ) { return SluiceDefinitionText(); }
}

<#-- DefinitionParser reads the statement's own text, so its tokens are skipped. -->
JAVACODE Statement SluiceDefinitionText() {
    final Statement statement = new Statement.Define(DefinitionParser.parse(getOriginalSql()));
    while (getToken(1).kind != EOF) {
        getNextToken();
    }
    return statement;
}
