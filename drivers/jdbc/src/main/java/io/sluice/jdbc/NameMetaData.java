package io.sluice.jdbc;

import java.sql.SQLException;

/** How things are named. Names keep their case and match in any, quoted or not. There are schemas but no catalogs. */
abstract class NameMetaData extends ListingMetaData {
    NameMetaData(SluiceConnection connection) {
        super(connection);
    }

    @Override
    public String getSQLKeywords() throws SQLException {
        return text("getSQLKeywords");
    }

    @Override
    public String getNumericFunctions() throws SQLException {
        return text("getNumericFunctions");
    }

    @Override
    public String getStringFunctions() throws SQLException {
        return text("getStringFunctions");
    }

    @Override
    public String getTimeDateFunctions() throws SQLException {
        return text("getTimeDateFunctions");
    }

    @Override
    public String getSystemFunctions() throws SQLException {
        return text("getSystemFunctions");
    }

    @Override
    public String getIdentifierQuoteString() {
        return "\"";
    }

    /** The letters of every script need no quotes either. */
    @Override
    public String getExtraNameCharacters() {
        return "$";
    }

    @Override
    public String getSchemaTerm() {
        return "schema";
    }

    @Override
    public String getCatalogTerm() {
        return "catalog";
    }

    @Override
    public String getProcedureTerm() {
        return "procedure";
    }

    @Override
    public String getCatalogSeparator() {
        return ".";
    }

    @Override
    public boolean isCatalogAtStart() {
        return true;
    }

    @Override
    public boolean storesMixedCaseIdentifiers() {
        return true;
    }

    @Override
    public boolean storesMixedCaseQuotedIdentifiers() {
        return true;
    }

    @Override
    public boolean supportsSchemasInDataManipulation() {
        return true;
    }

    /** JDBC asks here whether case matters. */
    @Override
    public boolean supportsMixedCaseIdentifiers() {
        return false;
    }

    @Override
    public boolean supportsMixedCaseQuotedIdentifiers() {
        return false;
    }

    @Override
    public boolean storesUpperCaseIdentifiers() {
        return false;
    }

    @Override
    public boolean storesLowerCaseIdentifiers() {
        return false;
    }

    @Override
    public boolean storesUpperCaseQuotedIdentifiers() {
        return false;
    }

    @Override
    public boolean storesLowerCaseQuotedIdentifiers() {
        return false;
    }

    @Override
    public boolean supportsSchemasInProcedureCalls() {
        return false;
    }

    @Override
    public boolean supportsSchemasInTableDefinitions() {
        return true;
    }

    @Override
    public boolean supportsSchemasInIndexDefinitions() {
        return false;
    }

    @Override
    public boolean supportsSchemasInPrivilegeDefinitions() {
        return false;
    }

    /** A name may start with {@code sluice}, as ODBC has it. The listings give no catalog, so no tool needs to. */
    @Override
    public boolean supportsCatalogsInDataManipulation() {
        return true;
    }

    @Override
    public boolean supportsCatalogsInProcedureCalls() {
        return false;
    }

    @Override
    public boolean supportsCatalogsInTableDefinitions() {
        return false;
    }

    @Override
    public boolean supportsCatalogsInIndexDefinitions() {
        return false;
    }

    @Override
    public boolean supportsCatalogsInPrivilegeDefinitions() {
        return false;
    }
}
