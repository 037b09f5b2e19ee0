<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN" "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- google-java-format looks after the layout. -->
<module name="Checker">
    <module name="TreeWalker">
        <module name="ConstantName"/>
        <module name="CovariantEquals"/>
        <module name="CyclomaticComplexity"/>
        <module name="EmptyCatchBlock"/>
        <module name="EmptyStatement"/>
        <module name="EqualsHashCode"/>
        <module name="FallThrough"/>
        <module name="FinalClass"/>
        <module name="InnerAssignment"/>
        <module name="MemberName"/>
        <module name="MethodLength"><property name="max" value="80"/></module>
        <module name="MethodName"/>
        <module name="MissingOverride"/>
        <module name="ModifierOrder"/>
        <module name="NeedBraces"/>
        <module name="NoFinalizer"/>
        <module name="OneTopLevelClass"/>
        <module name="RedundantModifier"/>
        <module name="SimplifyBooleanExpression"/>
        <module name="SimplifyBooleanReturn"/>
        <module name="StringLiteralEquality"/>
        <module name="TypeName"/>
        <module name="UnusedImports"/>
        <module name="UnusedLocalVariable"/>
    </module>
</module>
