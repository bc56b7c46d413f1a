Statement SluiceDefinition() :
{
}
{
    ( <CREATE> | <DROP> ) { return SluiceUnsupported(token.image); }
}

JAVACODE Statement SluiceUnsupported(String word) {
    throw new SluiceException(ErrorCode.NOT_SUPPORTED, word + " is not supported");
}
