import { quoteName, quoteText } from './client.ts'

/** One row of JSON: the server's version, and the database's settings if it exists. */
export function describeSql(database: string): string {
  return `
    SELECT json_build_object(
      'major', current_setting('server_version_num')::int / 10000,
      'settings', (
        SELECT json_build_object(
          'encoding', pg_encoding_to_char(encoding),
          'collate', datcollate,
          'ctype', datctype,
          'owner', pg_get_userbyid(datdba),
          'hasPublic', (to_regnamespace('public') IS NOT NULL)::text)
        FROM pg_database WHERE datname = ${quoteText(database)}::name))`
}

export function createDatabaseSql(database: string, settings: Record<string, string>): string {
  const { encoding = '', collate = '', ctype = '', owner = '' } = settings
  return `CREATE DATABASE ${quoteName(database)} TEMPLATE template0 OWNER ${quoteName(owner)}
    ENCODING ${quoteText(encoding)} LC_COLLATE ${quoteText(collate)} LC_CTYPE ${quoteText(ctype)}`
}

/** Objects that belong to no schema, and so would survive their dropping. */
const DROP_LOOSE_OBJECTS = `
  FOR command IN
    SELECT format('DROP EVENT TRIGGER IF EXISTS %I', evtname) FROM pg_event_trigger e
      WHERE pg_has_role(evtowner, 'USAGE') AND NOT EXISTS (
        SELECT FROM pg_depend
        WHERE classid = 'pg_event_trigger'::regclass AND objid = e.oid AND deptype = 'e')
    UNION ALL SELECT format('DROP PUBLICATION %I', pubname) FROM pg_publication
    UNION ALL SELECT format('DROP SERVER IF EXISTS %I CASCADE', srvname) FROM pg_foreign_server
    UNION ALL SELECT format('DROP EXTENSION IF EXISTS %I CASCADE', extname) FROM pg_extension
      WHERE extname <> 'plpgsql' AND pg_has_role(extowner, 'USAGE')
  LOOP EXECUTE command; END LOOP;
  PERFORM lo_unlink(oid) FROM pg_largeobject_metadata;`

/**
 * `public` is emptied instead of dropped when it is someone else's, or holds an extension that
 * only an administrator could put back.
 */
const DROP_SCHEMAS = `
  FOR command IN
    SELECT format('DROP SCHEMA %I CASCADE', nspname) FROM pg_namespace n
    WHERE nspname !~ '^pg_' AND nspname <> 'information_schema'
      AND (nspname <> 'public' OR (pg_has_role(nspowner, 'USAGE')
        AND NOT EXISTS (SELECT FROM pg_extension WHERE extnamespace = n.oid)))
  LOOP EXECUTE command; END LOOP;
  FOREACH command IN ARRAY ARRAY(
    SELECT format('DROP %s IF EXISTS %s CASCADE',
      replace(o.type, 'statistics object', 'statistics'), o.identity)
    FROM pg_depend d, pg_identify_object(d.classid, d.objid, 0) o
    WHERE d.refclassid = 'pg_namespace'::regclass AND d.refobjid = to_regnamespace('public')
      AND d.deptype = 'n' AND o.type <> 'extension' AND NOT EXISTS (
        SELECT FROM pg_depend part
        WHERE part.classid = d.classid AND part.objid = d.objid AND part.objsubid = 0
          AND (part.deptype = 'e' OR (part.deptype = 'i' AND part.refobjid <> d.objid)))
    ORDER BY o.type <> 'table')
  LOOP EXECUTE command; END LOOP;`

/** A dump assumes `public` as a new database has it, and records only the differences. */
const CREATE_PUBLIC = `
  IF to_regnamespace('public') IS NULL THEN
    CREATE SCHEMA public;
    COMMENT ON SCHEMA public IS 'standard public schema';
    IF current_setting('server_version_num')::int < 150000 THEN
      GRANT ALL ON SCHEMA public TO PUBLIC;
    ELSE
      GRANT USAGE ON SCHEMA public TO PUBLIC;
      IF pg_has_role('pg_database_owner', 'MEMBER') THEN
        ALTER SCHEMA public OWNER TO pg_database_owner;
      END IF;
    END IF;
  END IF;`

/** Opens a transaction and empties the database in it. The caller commits. */
export function beginAndClearSql(lockMs: number, withPublic: boolean): string {
  return `
    BEGIN;
    SET LOCAL lock_timeout = ${Math.ceil(lockMs)};
    SET LOCAL statement_timeout = 0;
    SET LOCAL client_min_messages = error;
    SET LOCAL search_path = pg_catalog;
    DO $clear$ DECLARE command text; BEGIN
      ${DROP_LOOSE_OBJECTS}
      ${DROP_SCHEMAS}
      ${withPublic ? CREATE_PUBLIC : ''}
    END $clear$;`
}
